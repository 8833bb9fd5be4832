#include "tokenizer.h"

#include "number.h"

tokenizer tokenizer_over(const char *text, const char *file, tn_error *error)
{
    return (tokenizer){.next = text, .place = {.file = file, .line = 1}, .error = error};
}

void token_stop_on(tokenizer *tokens, tn_status status)
{
    if (tokens->status == TN_OK && status != TN_OK) {
        tokens->status = status;
        tokens->next = "";
    }
}

void token_fail(tokenizer *tokens, uint32_t line, const char *format, ...)
{
    if (tokens->status != TN_OK) {
        return;
    }
    tn_error cause;
    va_list arguments;
    va_start(arguments, format);
    tn_error_write_list(&cause, format, arguments);
    va_end(arguments);
    const tn_place place = {.file = tokens->place.file, .line = line};
    token_stop_on(tokens, tn_fail_at(tokens->error, place, "%s", cause.message));
}

void token_unexpected(tokenizer *tokens, token found, const char *wanted)
{
    if (found.kind == TOKEN_END) {
        token_fail(tokens, found.line, "expected %s, but the text ends here", wanted);
    } else {
        token_fail(tokens, found.line, "expected %s, not \"%.*s\"%s", wanted,
                   SPAN_SHOWN(found.text), number_advice(found.text));
    }
}

/* Moves on to `end`, counting the lines on the way. */
static void advance(tokenizer *tokens, const char *end)
{
    for (; tokens->next < end; tokens->next++) {
        tokens->place.line += *tokens->next == '\n';
    }
}

static void skip_block_comment(tokenizer *tokens)
{
    const char *end = strstr(tokens->next + 2, "*/");
    if (end) {
        advance(tokens, end + 2);
    } else {
        token_fail(tokens, tokens->place.line, "this comment is never closed");
    }
}

char token_peek(tokenizer *tokens)
{
    for (;;) {
        const char *next = tokens->next;
        if (is_space(next[0])) {
            advance(tokens, next + 1);
        } else if (next[0] == '/' && next[1] == '/') {
            tokens->next += strcspn(next, "\n");
        } else if (next[0] == '/' && next[1] == '*') {
            skip_block_comment(tokens);
        } else {
            return next[0];
        }
    }
}

static bool is_bracket(char character)
{
    return character == '{' || character == '}' || character == '(' || character == ')' ||
           character == '[' || character == ']';
}

/* Some editors write \" for a quote inside a value, and others end a folder's name with a
 * backslash. After the second kind, the next quote opens a word on a later line. */
static bool is_escaped(const char *quote, bool closes_a_pair)
{
    if (quote[-1] != '\\') {
        return false;
    }
    const char *next = strchr(quote + 1, '"');
    return next && (closes_a_pair || !memchr(quote, '\n', (size_t)(next - quote)) ||
                    !(is_space(next[-1]) || is_bracket(next[-1])));
}

static token take_quoted(tokenizer *tokens)
{
    const char *start = tokens->next + 1;
    const uint32_t line = tokens->place.line;
    const char *end = strchr(start, '"');
    for (bool inside = false; end && is_escaped(end, inside); inside = !inside) {
        end = strchr(end + 1, '"');
    }
    if (!end) {
        token_fail(tokens, line, "this quote is never closed");
        return (token){{"", 0}, TOKEN_END, line};
    }
    advance(tokens, end + 1);
    return (token){{start, (uint32_t)(end - start)}, TOKEN_QUOTED, line};
}

static token take(tokenizer *tokens, bool brackets_split)
{
    const char first = token_peek(tokens);
    if (first == '"') {
        return take_quoted(tokens);
    }
    const char *start = tokens->next;
    const char *end = start;
    token_kind kind = first ? TOKEN_WORD : TOKEN_END;
    if (brackets_split && is_bracket(first)) {
        kind = TOKEN_BRACKET;
        end++;
    } else {
        while (*end && !is_space(*end) &&
               !(brackets_split && (is_bracket(*end) || (end[0] == '/' && end[1] == '/')))) {
            end++;
        }
    }
    tokens->next = end;
    return (token){{start, (uint32_t)(end - start)}, kind, tokens->place.line};
}

token token_next(tokenizer *tokens)
{
    return take(tokens, true);
}

token token_next_name(tokenizer *tokens)
{
    return take(tokens, false);
}

bool token_accept(tokenizer *tokens, char bracket)
{
    const bool found = token_peek(tokens) == bracket;
    tokens->next += found;
    return found;
}

void token_expect(tokenizer *tokens, char bracket)
{
    if (!token_accept(tokens, bracket)) {
        const char wanted[] = {'"', bracket, '"', 0};
        token_unexpected(tokens, token_next(tokens), wanted);
    }
}

bool token_until(tokenizer *tokens, char closing, uint32_t opened)
{
    if (!token_peek(tokens)) {
        token_fail(tokens, tokens->place.line,
                   "the text ends without the \"%c\" that closes line %u", closing, opened);
        return false;
    }
    return !token_accept(tokens, closing);
}

double token_number(tokenizer *tokens)
{
    const token found = token_next(tokens);
    double value = 0;
    if (found.kind != TOKEN_WORD || !number_parse(found.text, &value)) {
        token_unexpected(tokens, found, "a number");
        return 0;
    }
    return value;
}
