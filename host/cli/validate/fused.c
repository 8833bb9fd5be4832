/* The encodings are those of Intel's Software Developer's Manual, volume 2, appendix A, and of the
 * Arm Architecture Reference Manual, section C4. */
#include "fused.h"

#include <string.h>

#if defined(__x86_64__)
#define READS_X86 true
#define READS_AARCH64 false
#elif defined(__aarch64__)
#define READS_X86 false
#define READS_AARCH64 true
#else
#define READS_X86 false
#define READS_AARCH64 false
#endif

/* Room to read the longest instruction, and whatever damaged code seems to say. */
#define WINDOW 32u
#define MOST_PREFIXES 14u

/* What follows each x86 opcode, sixteen to a row:
 *   .  nothing       m  a ModRM byte         b  a byte          B  ModRM and a byte
 *   w  two bytes     e  three bytes          d  four bytes      a  an address
 *   z  an operand    Z  ModRM and one        v  an operand that may have eight bytes
 *   t  ModRM, and a byte if it is TEST       T  the same with an operand
 *   p  it is a prefix */
/* clang-format off */
static const char FIRST_MAP[] =
    "mmmmbz..mmmmbz.." "mmmmbz..mmmmbz.." "mmmmbzp.mmmmbzp." "mmmmbzp.mmmmbzp."
    "pppppppppppppppp" "................" "...mppppzZbB...." "bbbbbbbbbbbbbbbb"
    "BZ.Bmmmmmmmmmmmm" "................" "aaaa....bz......" "bbbbbbbbvvvvvvvv"
    "BBw...BZe.w..b.." "mmmm....mmmmmmmm" "bbbbbbbbdd.b...." "p.pp..tT......mm";
static const char ESCAPED_MAP[] =
    "mmmm.........m.B" "mmmmmmmmmmmmmmmm" "mmmm....mmmmmmmm" "................"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmmmmmmm"
    "dddddddddddddddd" "mmmmmmmmmmmmmmmm" "...mBm.....mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
/* clang-format on */

typedef struct opcode {
    uint32_t map, byte;
    uint32_t end; /* its offset in the instruction, plus one */
    bool is_vector;
} opcode;

static opcode read_opcode(const uint8_t *code, uint32_t at)
{
    const uint8_t *next = code + at;
    switch (next[0]) {
    case 0xc5: /* VEX, short and long, and EVEX */
        return (opcode){1, next[2], at + 3, true};
    case 0xc4:
        return (opcode){next[1] & 0x1fu, next[3], at + 4, true};
    case 0x62:
        return (opcode){next[1] & 0x07u, next[4], at + 5, true};
    case 0x0f:
        return next[1] == 0x38 || next[1] == 0x3a
                   ? (opcode){next[1] == 0x38 ? 2 : 3, next[2], at + 3, false}
                   : (opcode){1, next[1], at + 2, false};
    default:
        return (opcode){0, next[0], at + 1, false};
    }
}

static uint32_t modrm_length(const uint8_t *modrm)
{
    const uint32_t mode = modrm[0] >> 6, memory = modrm[0] & 7u;
    const bool has_index = mode != 3 && memory == 4;
    const bool has_no_base = mode == 0 && (has_index ? modrm[1] & 7u : memory) == 5;
    return 1u + has_index + (mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0);
}

static bool is_fused(opcode found, bool with_x87)
{
    const uint32_t row = found.byte >> 4, column = found.byte & 15;
    const bool is_fma3 = (found.map == 2 || found.map == 6) && row >= 9 && row <= 11 && column >= 6;
    const bool is_fma4 = found.map == 3 && row >= 5 && row <= 7 && column >= (row == 5 ? 12 : 8);
    const bool is_x87 = found.map == 0 && row == 13 && column >= 8;
    return found.is_vector ? is_fma3 || is_fma4 : is_x87 && with_x87;
}

/* Returns the instruction's length. */
static uint32_t read_x86(const uint8_t code[WINDOW], bool with_x87, bool *fused)
{
    uint32_t at = 0;
    while (at < MOST_PREFIXES && FIRST_MAP[code[at]] == 'p') {
        at++;
    }
    const bool is_wide = at > 0 && (code[at - 1] & 0xf8) == 0x48;
    const uint32_t operand = !is_wide && memchr(code, 0x66, at) ? 2 : 4;
    const opcode found = read_opcode(code, at);
    const int form = found.map == 0   ? FIRST_MAP[found.byte]
                     : found.map == 1 ? ESCAPED_MAP[found.byte]
                     : found.map == 3 ? 'B'
                                      : 'm';
    const bool is_test = (code[found.end] >> 3 & 7) < 2;
    const uint32_t end = found.end + (strchr("mBZtT", form) ? modrm_length(code + found.end) : 0);
    *fused = is_fused(found, with_x87);
    switch (form) {
    case 'b':
    case 'B':
        return end + 1;
    case 'w':
        return end + 2;
    case 'e':
        return end + 3;
    case 'd':
        return end + 4;
    case 'a':
        return end + (memchr(code, 0x67, at) ? 4 : 8);
    case 'z':
    case 'Z':
        return end + operand;
    case 'v':
        return end + (is_wide ? 8 : operand);
    case 't':
        return end + is_test;
    case 'T':
        return end + is_test * operand;
    default:
        return end;
    }
}

static uint32_t read_aarch64(const uint8_t code[WINDOW], bool *fused)
{
    uint32_t word = 0;
    memcpy(&word, code, sizeof word);
    *fused = (word & 0xff000000) == 0x1f000000 || /* FMADD and its kin */
             (word & 0xbf20fc00) == 0x0e20cc00 || /* FMLA and FMLS of vectors */
             (word & 0xbf80b400) == 0x0f801000 || /* of a vector and a lane */
             (word & 0xff80b400) == 0x5f801000 || /* of a number and a lane */
             (word & 0xff200000) == 0x65200000;   /* of scalable vectors */
    return sizeof word;
}

uint64_t count_fused(const uint8_t *code, size_t size, bool with_x87)
{
    uint64_t count = 0;
    for (size_t at = 0; at < size && (READS_X86 || READS_AARCH64);) {
        uint8_t window[WINDOW] = {0};
        bool fused = false;
        memcpy(window, code + at, size - at < WINDOW ? size - at : WINDOW);
        at += READS_X86 ? read_x86(window, with_x87, &fused) : read_aarch64(window, &fused);
        count += fused;
    }
    return count;
}
