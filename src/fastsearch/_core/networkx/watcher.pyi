CAN_WATCH: bool
