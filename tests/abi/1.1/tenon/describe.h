/* Describes an interface's calls, in C or C++, with one row for each:
 *
 *     #define WIND_CALLS(CALL, HELPER)                                               \
 *         CALL(wind, void, blow, "sets the wind", TN_ARG_VECTOR(velocity, SPEED))    \
 *         CALL(wind, tn_status, shelter, "spares an object", TN_ARG_ID(id), TN_ARG_ERROR)
 *     TN_DESCRIBE(wind_calls, WIND_CALLS);
 *
 *     static const tn_interface interfaces[] = {{"my.wind/1", wind_calls, TN_COUNT(wind_calls)}};
 *
 * A row gives the table's type, the result's, the function's name, a line of help, and up to eight
 * parameters after the table. It does not compile unless it matches the table.
 *
 * HELPER(table, result, word, function, help, ...) gives scripts a word for a function that takes
 * the table first but is no member of it. Of two rows of one name, a script takes the first.
 *
 * Since ABI 1.1. */
#ifndef TENON_DESCRIBE_H
#define TENON_DESCRIBE_H

#include "calls.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */

/* `measure` is the end of a TN_DIMENSION_ name. `least` and `most` are as in a tn_setting, and hold
 * for scripts. A script gives an object by its name, and its own object as a first parameter. */
#define TN_ARG_ID(name) TN_ARG_ID_OF(name, 0)
#define TN_ARG_ID_OF(name, kinds) TN_ARG_(tn_id, name, ID, kinds, TEXT)
#define TN_ARG_NUMBER(name, measure) TN_ARG_NUMBER_IN(name, measure, NULL, NULL)
#define TN_ARG_NUMBER_IN(name, measure, least, most) \
    (float, name, NUMBER, 0, NUMBER, measure, 1, least, most)
#define TN_ARG_VECTOR(name, measure) (tn_vec3, name, VECTOR, 0, NUMBER, measure, 3, NULL, NULL)
#define TN_ARG_INTEGER(name) TN_ARG_(int32_t, name, WORD, 0, INTEGER)
#define TN_ARG_UNSIGNED(name) (uint32_t, name, WORD, 0, INTEGER, NONE, 1, "0", NULL)
#define TN_ARG_SWITCH(name) TN_ARG_(uint32_t, name, WORD, 0, SWITCH)
#define TN_ARG_BITS(name) TN_ARG_(uint64_t, name, BITS, 0, BITS)
#define TN_ARG_TEXT(name) TN_ARG_(const char *, name, TEXT, 0, TEXT)
#define TN_ARG_PATH(name) TN_ARG_(const char *, name, PATH, 0, PATH)

/* The calls that have any of these are recorded, but not scripted. `type` has no pointers in it,
 * and a count is a TN_ARG_UNSIGNED. */
#define TN_ARG_POSE(name) TN_ARG_(tn_pose, name, POSE, 0, NUMBER)
#define TN_ARG_STRUCT(name, type) TN_ARG_(const type *, name, STRUCT, sizeof(type), NUMBER)
#define TN_ARG_SIZED(name, type) TN_ARG_(const type *, name, SIZED, sizeof(type), NUMBER)
#define TN_ARG_ARRAY(name, type) TN_ARG_(const type *, name, ARRAY, sizeof(type), NUMBER)
#define TN_ARG_BODY(name) TN_ARG_(const tn_body *, name, BODY, 0, NUMBER)
#define TN_ARG_ACTOR(name) TN_ARG_(const tn_actor *, name, ACTOR, 0, NUMBER)
#define TN_ARG_ACTOR_STATE(name) TN_ARG_(const tn_actor_state *, name, ACTOR_STATE, 0, NUMBER)
#define TN_ARG_EVENT(name) TN_ARG_(const tn_event *, name, EVENT, 0, NUMBER)
#define TN_ARG_WORLD(name) TN_ARG_(const tn_world *, name, WORLD, 0, NUMBER)
#define TN_ARG_HANDLE(name, type) TN_ARG_(type *, name, HANDLE, 0, NUMBER)
#define TN_ARG_LAST_HANDLE(name, type) TN_ARG_(type *, name, LAST_HANDLE, 0, NUMBER)
#define TN_ARG_NEW_HANDLE(name, type) TN_ARG_(type **, name, NEW_HANDLE, sizeof(void *), NUMBER)

/* For a helper that needs another table than its own. A script writes nothing for it. */
#define TN_ARG_HOST TN_ARG_(const tn_host *, host, HOST, 0, NUMBER)

/* What comes back. A script stops the run at a call that returns a failing tn_status. */
#define TN_ARG_OUTPUT(name, type) TN_ARG_(type *, name, OUTPUT, sizeof(type), NUMBER)
#define TN_ARG_ERROR TN_ARG_(tn_error *, error, ERROR_, sizeof(tn_error), NUMBER)

/* Defines `static const tn_call name[]`. */
#define TN_DESCRIBE(name, rows) \
    rows(TN_DEFINE_CALL_, TN_DEFINE_HELPER_) \
    static const tn_call name[] = {rows(TN_CALL_ROW_, TN_HELPER_ROW_)}

/* The rest is the machinery. For each row it writes a struct of the arguments, a list of the
 * parameters, a function that makes the call from that struct, and a proxy that fills it. The
 * proxy's interceptor is a static variable, since a game may call through a copy of the table. A
 * recorder sets it once, to the same function for every instance. */

#define TN_PARAMETER_ERROR_ TN_PARAMETER_ERROR /* <windows.h> has a macro ERROR */
#define TN_ARG_(type, name, kind, size, setting) (type, name, kind, size, setting, NONE, 1, NULL, NULL)

#define TN_DEFINE_CALL_(T, R, name, ...) \
    TN_DEFINE_(T, R, T##_##name##_call, tn_table->name, __VA_ARGS__) \
    TN_REQUIRE_TYPE_(((T *)0)->name, R (*)(const T *tn_table TN_EACH_(TN_DECLARED_, ~, __VA_ARGS__))); \
    static tn_interceptor T##_##name##_interceptor; \
    static R T##_##name##_proxy(const T *tn_table TN_EACH_(TN_DECLARED_, ~, __VA_ARGS__)) \
    { \
        struct T##_##name##_call tn_given; \
        memset(&tn_given, 0, sizeof tn_given); \
        TN_EACH_(TN_STORED_, ~, __VA_ARGS__) \
        T##_##name##_interceptor(tn_table, &T##_##name##_interceptor, &tn_given); \
        TN_IF_VOID_(R)(, return tn_given.tn_result;) \
    }
#define TN_DEFINE_HELPER_(T, R, word, function, ...) \
    TN_DEFINE_(T, R, T##_##word##_helper, function, __VA_ARGS__)
#define TN_DEFINE_(T, R, id, function, ...) \
    struct id { \
        TN_IF_VOID_(R)(char, R) tn_result; \
        TN_EACH_(TN_MEMBER_, ~, __VA_ARGS__) \
    }; \
    static const tn_parameter id##_parameters[] = { \
        TN_EACH_(TN_PARAMETER_, id, __VA_ARGS__) {{NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL}, 0, 0}}; \
    static void id##_invoke(const void *tn_any, void *tn_arguments) \
    { \
        const T *tn_table = (const T *)tn_any; \
        struct id *tn_given = (struct id *)tn_arguments; \
        (void)tn_given; \
        TN_IF_VOID_(R)((void), tn_given->tn_result =) function(tn_table TN_EACH_(TN_PASSED_, ~, __VA_ARGS__)); \
    }

#define TN_CALL_ROW_(T, R, name, ...) \
    TN_ROW_(#name, #R, T##_##name##_call, (void (*)(void))T##_##name##_proxy, &T##_##name##_interceptor, \
            offsetof(T, name), __VA_ARGS__, ~)
#define TN_HELPER_ROW_(T, R, word, function, ...) \
    TN_ROW_(#word, #R, T##_##word##_helper, NULL, NULL, 0, __VA_ARGS__, ~)
#define TN_ROW_(name, result, id, proxy, interceptor, offset, help, ...) \
    {name, help, result, id##_parameters, id##_invoke, proxy, interceptor, offset, sizeof(struct id)},

#define TN_MEMBER_(id, type, name, ...) type name;
#define TN_DECLARED_(id, type, name, ...) , type name
#define TN_PASSED_(id, type, name, ...) , tn_given->name
#define TN_STORED_(id, type, name, ...) tn_given.name = name;
#define TN_PARAMETER_(id, type, name, kind, size, setting, measure, count, least, most) \
    {{#name, TN_SETTING_##setting, TN_DIMENSION_##measure, offsetof(struct id, name), count, NULL, \
      least, most, NULL, NULL}, TN_PARAMETER_##kind, size},

#ifdef __cplusplus
#define TN_REQUIRE_TYPE_(member, ...) static_assert(sizeof(static_cast<__VA_ARGS__>(member)) > 0, "")
#else
#define TN_REQUIRE_TYPE_(member, ...) \
    _Static_assert(_Generic(member, __VA_ARGS__: 1, default: 0), "the row does not match " #member)
#endif

/* TN_IF_VOID_(type)(then, otherwise) */
#define TN_IF_VOID_(type) TN_APPLY_(TN_SECOND_, TN_IS_##type TN_THEN_, TN_OTHERWISE_, ~)
#define TN_IS_void ~,
#define TN_SECOND_(first, second, ...) second
#define TN_THEN_(then, otherwise) then
#define TN_OTHERWISE_(then, otherwise) otherwise

/* M(id, FIELDS...) for each parameter after the help. */
#define TN_EACH_(M, id, ...) \
    TN_TENTH_(__VA_ARGS__, TN_8_, TN_7_, TN_6_, TN_5_, TN_4_, TN_3_, TN_2_, TN_1_, TN_0_, ~)(M, id, __VA_ARGS__)
#define TN_TENTH_(a, b, c, d, e, f, g, h, i, tenth, ...) tenth
#define TN_0_(M, id, help)
#define TN_1_(M, id, help, first) TN_APPLY_(M, id, TN_FIELDS_ first)
#define TN_2_(M, id, help, first, ...) TN_1_(M, id, ~, first) TN_1_(M, id, ~, __VA_ARGS__)
#define TN_3_(M, id, help, first, ...) TN_1_(M, id, ~, first) TN_2_(M, id, ~, __VA_ARGS__)
#define TN_4_(M, id, help, first, ...) TN_1_(M, id, ~, first) TN_3_(M, id, ~, __VA_ARGS__)
#define TN_5_(M, id, help, first, ...) TN_1_(M, id, ~, first) TN_4_(M, id, ~, __VA_ARGS__)
#define TN_6_(M, id, help, first, ...) TN_1_(M, id, ~, first) TN_5_(M, id, ~, __VA_ARGS__)
#define TN_7_(M, id, help, first, ...) TN_1_(M, id, ~, first) TN_6_(M, id, ~, __VA_ARGS__)
#define TN_8_(M, id, help, first, ...) TN_1_(M, id, ~, first) TN_7_(M, id, ~, __VA_ARGS__)
#define TN_FIELDS_(...) __VA_ARGS__
#define TN_APPLY_(M, ...) M(__VA_ARGS__)

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
