/* Splits the text formats of id Software's and Valve's tools into words, quoted strings and
 * brackets, dropping comments and counting lines.
 *
 * The first failure sticks: after it every token is the end and every number is 0. So a parser
 * reads straight through a record, and needs only its loops to stop at the end. */
#ifndef COMMON_IO_TOKENIZER_H
#define COMMON_IO_TOKENIZER_H

#include "text.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED,  /* its text is what lies between the quotes */
    TOKEN_BRACKET, /* one of { } ( ) [ ] */
} token_kind;

typedef struct token {
    span text;
    token_kind kind;
    uint32_t line;
} token;

typedef struct tokenizer {
    const char *next;
    tn_place place; /* of `next` */
    tn_status status;
    tn_error *error;
} tokenizer;

/* `text` is from tn_host.decode_text, and outlives the tokens. */
tokenizer tokenizer_over(const char *text, const char *file, tn_error *error);

token token_next(tokenizer *tokens);

/* Like token_next, but a word runs to the next white space: "{fence" is a texture's name. */
token token_next_name(tokenizer *tokens);

/* The first character of the next token, or 0 at the end. `tokens->place` moves to that token. */
char token_peek(tokenizer *tokens);

/* Steps over the bracket if it comes next. */
bool token_accept(tokenizer *tokens, char bracket);
void token_expect(tokenizer *tokens, char bracket);

/* Whether a list goes on: false once it has stepped over the closing bracket, and after a failure.
 * The text may not end first; `opened` is the line that the message then points back to. */
bool token_until(tokenizer *tokens, char closing, uint32_t opened);

double token_number(tokenizer *tokens);

/* Fails with "expected WANTED, not FOUND". */
void token_unexpected(tokenizer *tokens, token found, const char *wanted);

TN_PRINTF(3, 4) void token_fail(tokenizer *tokens, uint32_t line, const char *format, ...);

/* Stops as a failure does, if `status` is one whose message has already been written. */
void token_stop_on(tokenizer *tokens, tn_status status);

#endif
