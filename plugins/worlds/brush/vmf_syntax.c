#include "vmf_syntax.h"

#include <math.h>

#include "common/io/number.h"

item vmf_read_item(tokenizer *tokens)
{
    const token name = token_next(tokens);
    item found = {.name = name.text, .value = {"", 0}, .line = name.line};
    if (name.kind == TOKEN_WORD) {
        token_expect(tokens, '{');
        found.is_block = true;
    } else if (name.kind == TOKEN_QUOTED) {
        const token value = token_next(tokens);
        found.value = value.text;
        if (value.kind != TOKEN_QUOTED) {
            token_unexpected(tokens, value, "a value in quotes");
        }
    } else {
        token_unexpected(tokens, name, "a key in quotes or a block's name");
    }
    return found;
}

bool vmf_next_item(vmf_reader *vmf, item block, item *found)
{
    if (vmf_going(vmf) && token_until(&vmf->tokens, '}', block.line)) {
        *found = vmf_read_item(&vmf->tokens);
        return vmf_going(vmf);
    }
    return false;
}

/* Counts the depth, since recursion would let a file overflow the stack. */
void vmf_skip_item(vmf_reader *vmf, item unwanted)
{
    vmf->import->tally.hidden_objects += is_block(unwanted, "hidden");
    for (uint32_t depth = unwanted.is_block; depth > 0 && vmf_going(vmf);) {
        item inner;
        depth = vmf_next_item(vmf, unwanted, &inner) ? depth + inner.is_block : depth - 1;
    }
}

void vmf_read_numbers(vmf_reader *vmf, item field, double *values, uint32_t count)
{
    span rest = field.value;
    bool good = number_take_list(&rest, values, count);
    for (uint32_t i = 0; i < count; i++) {
        good = good && fabs(values[i]) <= LARGEST_COORDINATE;
    }
    if (!good) {
        memset(values, 0, count * sizeof *values);
        token_fail(
            &vmf->tokens, field.line, "\"%.*s\" needs %u numbers within the level, not \"%.*s\"%s",
            SPAN_SHOWN(field.name), count, SPAN_SHOWN(field.value), number_advice(field.value));
    }
}

uint32_t vmf_read_whole(vmf_reader *vmf, item field, uint32_t least, uint32_t most)
{
    int64_t value = 0;
    if (!number_parse_integer(field.value, &value) || value < least || value > most) {
        token_fail(&vmf->tokens, field.line, "\"%.*s\" must be from %u to %u, not \"%.*s\"",
                   SPAN_SHOWN(field.name), least, most, SPAN_SHOWN(field.value));
        return least;
    }
    return (uint32_t)value;
}
