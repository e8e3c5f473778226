/* Permutes many rows of bytes, with the best vector instructions that the processor has. */
#ifndef FASTSEARCH_SHUFFLE_H
#define FASTSEARCH_SHUFFLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t parent, move, state;
} fs_link;

/* Row `i` of `out` becomes row `links[i].parent` of `rows`, in the order that row `links[i].move`
   of `moves` gives. All three may be read or written up to FS_SLACK bytes past their last row. */
#define FS_SLACK 256
#define FS_SHUFFLE(name)                                                                       \
    void name(uint8_t *out, const uint8_t *rows, const uint8_t *moves, const fs_link *links,   \
              size_t count, size_t stride)
#define FS_EACH_ROW for (const fs_link *end = links + count; links < end; links++, out += stride)
#define FS_ROW (rows + links->parent * stride)
#define FS_MOVE (moves + links->move * stride)

typedef FS_SHUFFLE((*fs_shuffle));

static FS_SHUFFLE(fs_shuffle_plain) {
    FS_EACH_ROW {
        const uint8_t *row = FS_ROW, *move = FS_MOVE;
        for (size_t place = 0; place < stride; place++) out[place] = row[move[place]];
    }
}

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define FS_TARGET(features)
#define fs_cpuid(leaf, found) __cpuidex((int *)found, leaf, 0)
#define fs_saved_registers(mask) (mask = (uint32_t)_xgetbv(0))
#else
#include <cpuid.h>
#define FS_TARGET(features) __attribute__((target(features)))
#define fs_cpuid(leaf, found) __cpuid_count(leaf, 0, found[0], found[1], found[2], found[3])
#define fs_saved_registers(mask) __asm__ volatile("xgetbv" : "=a"(mask) : "c"(0) : "edx")
#endif

/* A shuffle reaches only 16 bytes, so each 16 of the row are tried in turn. An index outside them
   gets its top bit set, which gives 0. */
FS_TARGET("avx2") static FS_SHUFFLE(fs_shuffle_avx2) {
    const __m256i lift = _mm256_set1_epi8(0x70), sixteen = _mm256_set1_epi8(16);
    FS_EACH_ROW {
        const uint8_t *row = FS_ROW, *move = FS_MOVE;
        for (size_t to = 0; to < stride; to += 32) {
            __m256i order = _mm256_loadu_si256((const __m256i *)(move + to));
            __m256i made = _mm256_setzero_si256();
            for (size_t from = 0; from < stride; from += 16) {
                __m128i part = _mm_loadu_si128((const __m128i *)(row + from));
                made = _mm256_or_si256(made, _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(part),
                                                                 _mm256_adds_epu8(order, lift)));
                order = _mm256_sub_epi8(order, sixteen);
            }
            _mm256_storeu_si256((__m256i *)(out + to), made);
        }
    }
}

FS_TARGET("avx512f,avx512bw,avx512vbmi") static FS_SHUFFLE(fs_shuffle_avx512) {
    if (stride <= 16) {
        fs_shuffle_avx2(out, rows, moves, links, count, stride);
    } else if (stride <= 64) {
        FS_EACH_ROW {
            __m512i order = _mm512_loadu_si512(FS_MOVE), row = _mm512_loadu_si512(FS_ROW);
            _mm512_storeu_si512(out, _mm512_permutexvar_epi8(order, row));
        }
    } else {
        FS_EACH_ROW {
            const uint8_t *row = FS_ROW, *move = FS_MOVE;
            __m512i a = _mm512_loadu_si512(row), b = _mm512_loadu_si512(row + 64);
            __m512i c = _mm512_loadu_si512(row + 128), d = _mm512_loadu_si512(row + 192);
            for (size_t to = 0; to < stride; to += 64) {
                __m512i order = _mm512_loadu_si512(move + to);
                __m512i low = _mm512_permutex2var_epi8(a, order, b);
                __m512i high = _mm512_permutex2var_epi8(c, order, d);
                __mmask64 is_high = _mm512_movepi8_mask(order);
                _mm512_storeu_si512(out + to, _mm512_mask_blend_epi8(is_high, low, high));
            }
        }
    }
}

/* Lists those that can run here, the best last. The system must save the registers too. */
static int fs_usable_shuffles(fs_shuffle *usable) {
    uint32_t found[4], saved;
    int count = 0;
    usable[count++] = fs_shuffle_plain;
    fs_cpuid(0, found);
    if (found[0] < 7) return count;
    fs_cpuid(1, found);
    if ((found[2] >> 27 & 3) != 3) return count; /* OSXSAVE and AVX */
    fs_saved_registers(saved);
    fs_cpuid(7, found);
    if ((saved & 0x06) != 0x06 || !(found[1] >> 5 & 1)) return count; /* AVX2 */
    usable[count++] = fs_shuffle_avx2;
    if ((saved & 0xE0) == 0xE0 && found[1] >> 16 & found[1] >> 30 & found[2] >> 1 & 1)
        usable[count++] = fs_shuffle_avx512; /* its F, BW and VBMI parts */
    return count;
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>

/* A look-up reaches 64 bytes, and leaves alone the places whose index is outside them. */
static FS_SHUFFLE(fs_shuffle_neon) {
    FS_EACH_ROW {
        const uint8_t *row = FS_ROW, *move = FS_MOVE;
        for (size_t to = 0; to < stride; to += 16) {
            uint8x16_t order = vld1q_u8(move + to), made = vdupq_n_u8(0);
            for (size_t from = 0; from < stride; from += 64) {
                made = vqtbx4q_u8(made, vld1q_u8_x4(row + from), order);
                order = vsubq_u8(order, vdupq_n_u8(64));
            }
            vst1q_u8(out + to, made);
        }
    }
}

static int fs_usable_shuffles(fs_shuffle *usable) {
    usable[0] = fs_shuffle_plain, usable[1] = fs_shuffle_neon;
    return 2;
}

#else
static int fs_usable_shuffles(fs_shuffle *usable) {
    usable[0] = fs_shuffle_plain;
    return 1;
}
#endif

#endif
