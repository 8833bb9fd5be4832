#include "calls.h"

#define SEPARATORS " ,"

/* Goes through the calls that the chosen plugins describe. */
typedef struct call_cursor {
    uint32_t plugin, index, next;
    const tn_interface *interface;
    const tn_call *call;
} call_cursor;

static bool next_call(const tn_host *host, call_cursor *at)
{
    for (const tn_plugin *plugin; (plugin = host->plugin(host, at->plugin));
         at->plugin++, at->index = 0) {
        for (; at->index < plugin->interface_count; at->index++, at->next = 0) {
            at->interface = &plugin->interfaces[at->index];
            if (at->next < at->interface->call_count) {
                at->call = &at->interface->calls[at->next++];
                return true;
            }
        }
    }
    return false;
}

/* The next table from `*index` on that takes the call, about `own` if that is an object. */
static const void *next_table(const tn_host *host, const planned_call *plan, tn_id own,
                              uint32_t *index)
{
    const tn_interface *interface = plan->interface;
    for (const tn_provider *provider; (provider = host->find(host, interface->name, (*index)++));) {
        if ((!plan->plugin || strcmp(provider->plugin, plan->plugin) == 0) &&
            tn_call_fits(plan->call, provider->table) &&
            (own == TN_ID_NONE || !interface->has_object ||
             interface->has_object(provider->table, own))) {
            return provider->table;
        }
    }
    return NULL;
}

static bool takes_own_object(const planned_call *plan)
{
    return !plan->plugin && plan->call->parameters->kind == TN_PARAMETER_ID;
}

static bool admits(const tn_parameter *id, const tn_object *object)
{
    return !id->size || (id->size >> object->kind & 1);
}

static bool suits(const planned_call *plan, const wording *given)
{
    return tn_call_is_scriptable(plan->call) &&
           (!takes_own_object(plan) || admits(plan->call->parameters, given->object));
}

static bool has_provider(const stage *on, const planned_call *plan, const wording *given)
{
    return next_table(on->host, plan, takes_own_object(plan) ? given->object->id : TN_ID_NONE,
                      &(uint32_t){0});
}

/* The first from `parameter` on whose value a script writes, or NULL. */
static const tn_parameter *next_written(const tn_parameter *parameter)
{
    while (parameter->kind == TN_PARAMETER_OUTPUT || parameter->kind == TN_PARAMETER_ERROR ||
           parameter->kind == TN_PARAMETER_HOST) {
        parameter++;
    }
    return parameter->kind ? parameter : NULL;
}

static size_t length_of_words(const char *text, uint32_t count)
{
    size_t length = 0;
    while (count-- > 0) {
        length += strspn(text + length, SEPARATORS);
        length += strcspn(text + length, SEPARATORS);
    }
    return length;
}

size_t quoted_length(const char *text)
{
    for (size_t i = 1; *text == '"' && text[i]; i++) {
        if (text[i] == '"' && strchr(SEPARATORS, text[i + 1])) {
            return i + 1;
        }
    }
    return 0;
}

static tn_status read_quoted(const tn_host *host, const tn_setting *form, tn_place place,
                             bool is_last, const char **text, void *value, tn_error *error)
{
    const size_t length = quoted_length(*text);
    if (!length) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the quote before %.80s is not closed; note that \" ;\" starts a comment",
                       *text + 1);
    }
    char part[LONGEST_CONTROL + 1];
    (void)snprintf(part, sizeof part, "%.*s", (int)length - 2, *text + 1);
    *text += length + strspn(*text + length, SEPARATORS);
    return is_last && **text
               ? tn_fail(error, TN_BAD_INPUT,
                         "\"%.80s\" follows the last value; is a comma missing?", *text)
               : host->parse(host, form, part, place, value, error);
}

/* The last value is the rest of the text. Any other is a word for each component, and a number may
 * have a unit after it, so the longest reading that parses is the one. */
static tn_status read_value(const tn_host *host, const tn_setting *form, tn_place place,
                            bool is_last, const char **text, void *value, tn_error *error)
{
    if (**text == '"' && (form->type == TN_SETTING_TEXT || form->type == TN_SETTING_PATH)) {
        return read_quoted(host, form, place, is_last, text, value, error);
    }
    const uint32_t least = form->components ? form->components : 1;
    uint32_t words = is_last || form->type != TN_SETTING_NUMBER ? least : 2 * least;
    for (;; words--) {
        const size_t length = is_last ? strlen(*text) : length_of_words(*text, words);
        char part[LONGEST_CONTROL + 1];
        (void)snprintf(part, sizeof part, "%.*s", (int)length, *text);
        const tn_status status =
            host->parse(host, form, part, place, value, words == least ? error : NULL);
        if (status == TN_OK || words == least) {
            *text += length + strspn(*text + length, SEPARATORS);
            return status;
        }
    }
}

static tn_status check_object(const stage *on, const planned_call *plan,
                              const tn_parameter *parameter, const char *argument, tn_error *error)
{
    const char *name = NULL;
    memcpy((void *)&name, argument, sizeof name);
    const tn_id id = on->bodies->find(on->bodies, name);
    tn_object object;
    if (id == TN_ID_NONE) {
        return tn_fail(error, TN_BAD_INPUT, "there is no actor or body \"%s\" to %s%s", name,
                       plan->call->name, nearest_object(on->bodies, name).hint);
    }
    if (parameter->size &&
        !(on->bodies->read(on->bodies, id, &object) && admits(parameter, &object))) {
        return tn_fail(error, TN_BAD_INPUT, "\"%s\" is the wrong kind of object for \"%s\"", name,
                       plan->call->name);
    }
    return TN_OK;
}

static tn_status read_arguments(const stage *on, const planned_call *plan, const char *text,
                                char *arguments, tn_error *error)
{
    const tn_call *call = plan->call;
    const tn_parameter *first = next_written(call->parameters + takes_own_object(plan));
    if (!first && *text) {
        return tn_fail(error, TN_BAD_INPUT, "\"%s\" takes no value", call->name);
    }
    tn_status status = TN_OK;
    for (const tn_parameter *parameter = first, *next; parameter && status == TN_OK;
         parameter = next) {
        next = next_written(parameter + 1);
        tn_setting form = parameter->value;
        if (parameter == first && !next) {
            form.name = call->name;
        } else if (!*text) {
            return tn_fail(error, TN_BAD_INPUT, "\"%s\" lacks a value for its \"%s\"", call->name,
                           form.name);
        }
        /* A path is relative to the file that gives it. */
        const tn_place place = parameter->kind == TN_PARAMETER_PATH ? plan->place : (tn_place){0};
        status = read_value(on->host, &form, place, !next, &text, arguments + form.offset, error);
        if (status == TN_OK && parameter->kind == TN_PARAMETER_ID) {
            status = check_object(on, plan, parameter, arguments + form.offset, error);
        }
    }
    return status;
}

static uint32_t room_for(const tn_parameter *parameter)
{
    return parameter->kind == TN_PARAMETER_OUTPUT
               ? parameter->size / (uint32_t)sizeof(max_align_t) + 1
               : 0;
}

static tn_status add_call(const stage *on, planned_call plan, const char *values, call_list *list,
                          tn_error *error)
{
    const uint32_t size = plan.call->arguments_size;
    uint64_t room = 0;
    for (const tn_parameter *parameter = plan.call->parameters; parameter->kind; parameter++) {
        room += room_for(parameter);
    }
    plan.arguments = list->arguments.count;
    if (!ARRAY_RESERVE(on->host, &list->outputs, room) ||
        !ARRAY_RESERVE(on->host, &list->arguments, (uint64_t)plan.arguments + size) ||
        !ARRAY_PUSH(on->host, &list->calls, plan)) {
        return tn_fail_memory(error);
    }
    list->arguments.count += size;
    return read_arguments(on, &plan, values,
                          memset(list->arguments.items + plan.arguments, 0, size), error);
}

/* Says why no call of that name will do, if there is one. */
static tn_status explain_none(const stage *on, const wording *given, tn_error *error)
{
    const char *unscriptable = NULL;
    for (call_cursor at = {0}; next_call(on->host, &at);) {
        const planned_call plan = {at.interface, at.call, given->plugin, given->place, 0};
        if (!tn_same_name(at.call->name, given->word)) {
            continue;
        }
        if (suits(&plan, given) && takes_own_object(&plan) && at.interface->objects) {
            return tn_fail(error, TN_BAD_INPUT, "\"%s\" is for %s, and \"%.200s\" is none",
                           given->word, at.interface->objects, given->object->name);
        }
        if (!tn_call_is_scriptable(at.call) && has_provider(on, &plan, given)) {
            unscriptable = at.interface->name;
        }
    }
    return unscriptable
               ? tn_fail(error, TN_BAD_INPUT,
                         "\"%s\" of %s takes a struct or a handle, which a script cannot give",
                         given->word, unscriptable)
               : TN_OK;
}

tn_status call_read(const stage *on, const wording *given, call_list *list, tn_error *error)
{
    planned_call found = {0};
    for (call_cursor at = {0}; next_call(on->host, &at);) {
        const planned_call plan = {at.interface, at.call, given->plugin, given->place, 0};
        if (!tn_same_name(at.call->name, given->word) || !suits(&plan, given) ||
            !has_provider(on, &plan, given)) {
            continue;
        }
        if (!found.call) {
            found = plan;
        } else if (!given->plugin && strcmp(found.interface->name, at.interface->name) != 0) {
            return tn_fail(error, TN_BAD_INPUT,
                           "\"%s\" is a call of both %s and %s; say whose with a [script PLUGIN]",
                           given->word, found.interface->name, at.interface->name);
        }
    }
    return found.call ? add_call(on, found, given->values, list, error)
                      : explain_none(on, given, error);
}

void calls_suggest(const stage *on, const wording *given, tn_nearest *nearest)
{
    for (call_cursor at = {0}; next_call(on->host, &at);) {
        const planned_call plan = {at.interface, at.call, given->plugin, given->place, 0};
        if (suits(&plan, given) && has_provider(on, &plan, given)) {
            tn_nearest_consider(nearest, at.call->name);
        }
    }
}

/* Fills in what only the moment of the call can tell. False if an object is gone. */
static bool complete(const stage *on, const call_list *list, const planned_call *plan, tn_id own,
                     char *arguments, tn_error *error)
{
    max_align_t *room = list->outputs.items;
    for (const tn_parameter *parameter = plan->call->parameters; parameter->kind; parameter++) {
        char *argument = arguments + parameter->value.offset;
        if (parameter->kind == TN_PARAMETER_ID) {
            const char *name = NULL;
            memcpy((void *)&name, argument, sizeof name);
            const tn_id id = name ? on->bodies->find(on->bodies, name) : own;
            memcpy(argument, &id, sizeof id);
            if (id == TN_ID_NONE) {
                return false;
            }
        } else if (parameter->kind == TN_PARAMETER_OUTPUT) {
            const void *output = memset(room, 0, parameter->size);
            memcpy(argument, (const void *)&output, sizeof output);
            room += room_for(parameter);
        } else if (parameter->kind == TN_PARAMETER_HOST) {
            memcpy(argument, (const void *)&on->host, sizeof(void *));
        } else if (parameter->kind == TN_PARAMETER_ERROR) {
            memcpy(argument, (const void *)&error, sizeof(void *));
        }
    }
    return true;
}

tn_status call_make(const stage *on, const call_list *list, uint32_t index, tn_id own,
                    tn_error *error)
{
    const planned_call *plan = &list->calls.items[index];
    _Alignas(max_align_t) char arguments[TN_MOST_ARGUMENT_BYTES];
    memcpy(arguments, list->arguments.items + plan->arguments, plan->call->arguments_size);
    tn_error cause;
    cause.message[0] = '\0';
    if (!complete(on, list, plan, own, arguments, &cause)) {
        return TN_OK;
    }
    tn_status status = TN_OK;
    uint32_t next = 0;
    own = takes_own_object(plan) ? own : TN_ID_NONE;
    for (const void *table; status == TN_OK && (table = next_table(on->host, plan, own, &next));) {
        plan->call->invoke(table, arguments);
        status = tn_call_status(plan->call, arguments);
    }
    if (status != TN_OK) {
        if (!cause.message[0]) {
            tn_error_write(&cause, "\"%s\" failed and gave no reason", plan->call->name);
        }
        tn_error_write(error, "%s", cause.message);
        tn_error_locate(error, plan->place);
    }
    return status;
}

void call_list_release(const tn_host *host, call_list *list)
{
    ARRAY_RELEASE(host, &list->calls);
    ARRAY_RELEASE(host, &list->arguments);
    ARRAY_RELEASE(host, &list->outputs);
}
