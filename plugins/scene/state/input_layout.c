#include "input_layout.h"

#include <tenon/inputs.h>

typedef struct input_move {
    uint32_t from, to; /* masks */
} input_move;

static tn_status check_input(const tn_host *host, const char *plugin, const tn_input *input,
                             tn_error *error)
{
    static const char *const command_fields[] = {"forward", "side", "up", "yaw", "pitch"};
    for (uint32_t i = 0; i < TN_COUNT(command_fields); i++) {
        if (tn_same_name(command_fields[i], input->name)) {
            return tn_fail(error, TN_UNSUPPORTED,
                           "\"%s\" has an input \"%s\", which is a field of every command", plugin,
                           input->name);
        }
    }
    const uint32_t width =
        tn_standard_button(input->name) ? TN_INPUT_BUTTON : tn_input_find(host, input->name)->width;
    if (input->width != width) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "\"%s\" gives the input \"%s\" a width of %u, but it already has one of %u",
                       plugin, input->name, input->width, width);
    }
    return tn_input_mask(host, input->name)
               ? TN_OK
               : tn_fail(error, TN_UNSUPPORTED,
                         "a command has no room for the input \"%s\" of \"%s\": the plugins' own "
                         "may take %u bits in all",
                         input->name, plugin, TN_SPARE_INPUT_BITS);
}

tn_status check_inputs(const tn_host *host, tn_error *error)
{
    tn_status status = TN_OK;
    const tn_plugin *plugin = NULL;
    for (uint32_t next = 0; (plugin = host->plugin(host, next)); next++) {
        for (uint32_t i = 0; status == TN_OK && i < plugin->input_count; i++) {
            status = check_input(host, plugin->name, &plugin->inputs[i], error);
        }
    }
    return status;
}

static uint32_t list_own_inputs(const tn_host *host, const char *names[TN_SPARE_INPUT_BITS])
{
    uint32_t count = 0;
    const tn_input *input = NULL;
    for (uint32_t i = 0; count < TN_SPARE_INPUT_BITS && (input = tn_input_at(host, i)); i++) {
        if (!tn_standard_button(input->name) && tn_input_find(host, input->name) == input) {
            names[count++] = input->name;
        }
    }
    return count;
}

void write_input_layout(const tn_sink *sink, const tn_host *host)
{
    const char *names[TN_SPARE_INPUT_BITS];
    const uint32_t count = list_own_inputs(host, names);
    write_u32(sink, count);
    for (uint32_t i = 0; i < count; i++) {
        write_text(sink, names[i]);
        write_u32(sink, tn_input_mask(host, names[i]));
    }
}

static void move_inputs(tn_command *command, const input_move *moves, uint32_t count)
{
    const tn_command saved = *command;
    for (uint32_t i = 0; i < count; i++) {
        command->buttons &= moves[i].from == moves[i].to ? ~0u : ~moves[i].from;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (moves[i].to && moves[i].from != moves[i].to) {
            tn_input_write(command, moves[i].to, tn_input_read(&saved, moves[i].from));
        }
    }
}

void read_input_layout(byte_reader *reader, struct scene *scene)
{
    const uint32_t count = read_u32(reader);
    if (count > TN_SPARE_INPUT_BITS) {
        reader->failed = true;
        return;
    }
    input_move moves[TN_SPARE_INPUT_BITS];
    for (uint32_t i = 0; i < count; i++) {
        moves[i].to = tn_input_mask(scene->host, read_text(reader));
        moves[i].from = read_u32(reader);
    }
    for (uint32_t slot = 0; slot < scene->staged.objects.count; slot++) {
        actor *character = scene->staged.objects.items[slot].actor;
        if (character) {
            move_inputs(&character->command, moves, count);
        }
    }
}
