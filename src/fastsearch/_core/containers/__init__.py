"""Memory and the data structures in it. Their bodies are inline, and so in .pxd files."""
