#include "common/io/tokenizer.h"
#include "support/fake_host.h"

#define BYTES(text) (const uint8_t *)(text), sizeof(text) - 1

static void assert_decodes(const uint8_t *bytes, size_t size, const char *expected)
{
    const tn_host *host = fake_host_open(METRES);
    char *text = NULL;
    assert_ok(host->decode_text(host, "a.txt", bytes, size, &text, &error));
    assert_string_equal(text, expected);
    host->release(host, text);
    fake_host_close(host);
}

static void every_line_ending_becomes_one_line_feed(void **state)
{
    assert_decodes(BYTES("a\r\nb\rc\n\r\n\rd"), "a\nb\nc\n\n\nd");
    assert_decodes(BYTES(""), "");
}

static void every_encoding_becomes_utf8(void **state)
{
    const char *expected = "x\u00e9\U0001f600\n";
    assert_decodes(BYTES("\xef\xbb\xbfx\xc3\xa9\xf0\x9f\x98\x80\n"), expected);
    assert_decodes(BYTES("\xff\xfex\0\xe9\0\x3d\xd8\0\xde\r\0\n\0"), expected);
    assert_decodes(BYTES("\xfe\xff\0x\0\xe9\xd8\x3d\xde\0\0\n"), expected);
    assert_decodes(BYTES("x\0\xe9\0\x3d\xd8\0\xde\n\0"), expected);
    assert_decodes(BYTES("\0x\0\xe9\xd8\x3d\xde\0\0\n"), expected);
    assert_decodes(BYTES("caf\xe9 \xc3"), "caf\u00e9 \u00c3");
    assert_decodes(BYTES("x\0\x3d\xd8y\0"), "x\ufffdy");
}

static void padding_at_the_end_is_dropped(void **state)
{
    assert_decodes(BYTES("ab\0\0\0"), "ab");
    assert_decodes(BYTES("ab\x1a"), "ab");
}

static void a_zero_inside_is_refused_with_its_line(void **state)
{
    const tn_host *host = fake_host_open(METRES);
    char *text = NULL;
    tn_error error;
    assert_int_equal(host->decode_text(host, "a.txt", BYTES("ab\r\nc\0d"), &text, &error),
                     TN_BAD_INPUT);
    assert_contains(error.message, "a.txt:2: a zero byte");
    fake_host_close(host);
}

static void assert_token(token found, token_kind kind, const char *text, uint32_t line)
{
    assert_int_equal(found.kind, kind);
    assert_true(span_is(found.text, text));
    assert_int_equal(found.line, line);
}

static void tokens_know_their_lines_through_comments_and_quotes(void **state)
{
    tokenizer tokens =
        tokenizer_over("// one\n(1.5)/* two\n*/ \"a // b\nc\" {fence a/b// d\n", "a.txt", NULL);
    assert_token(token_next(&tokens), TOKEN_BRACKET, "(", 2);
    assert_near(token_number(&tokens), 1.5, 0);
    assert_true(token_accept(&tokens, ')'));
    assert_token(token_next(&tokens), TOKEN_QUOTED, "a // b\nc", 3);
    assert_token(token_next_name(&tokens), TOKEN_WORD, "{fence", 4);
    assert_token(token_next(&tokens), TOKEN_WORD, "a/b", 4);
    assert_token(token_next(&tokens), TOKEN_END, "", 5);
    assert_int_equal(tokens.status, TN_OK);
}

static void a_backslash_escapes_a_quote_unless_it_ends_a_path(void **state)
{
    tokenizer tokens = tokenizer_over("\"say \\\"hi\\\"\"\n\"c:\\wads\\\"\n\"x\"", "a.txt", NULL);
    assert_token(token_next(&tokens), TOKEN_QUOTED, "say \\\"hi\\\"", 1);
    assert_token(token_next(&tokens), TOKEN_QUOTED, "c:\\wads\\", 2);
    assert_token(token_next(&tokens), TOKEN_QUOTED, "x", 3);
}

static void the_first_failure_sticks(void **state)
{
    tn_error error;
    tokenizer tokens = tokenizer_over("\n0,5 7 }", "a.txt", &error);
    token_number(&tokens);
    assert_near(token_number(&tokens), 0, 0);
    token_expect(&tokens, '{');
    assert_false(token_until(&tokens, '}', 1));
    assert_int_equal(tokens.status, TN_BAD_INPUT);
    assert_contains(error.message, "a.txt:2: expected a number, not \"0,5\"; write a point");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_ending_becomes_one_line_feed),
        cmocka_unit_test(every_encoding_becomes_utf8),
        cmocka_unit_test(padding_at_the_end_is_dropped),
        cmocka_unit_test(a_zero_inside_is_refused_with_its_line),
        cmocka_unit_test(tokens_know_their_lines_through_comments_and_quotes),
        cmocka_unit_test(a_backslash_escapes_a_quote_unless_it_ends_a_path),
        cmocka_unit_test(the_first_failure_sticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
