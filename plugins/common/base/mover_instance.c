#include "mover_instance.h"

typedef struct mover_instance {
    tn_mover table;
    const mover_definition *definition;
    const tn_host *host;
    const void *settings;
} mover_instance;

static void reset(const tn_mover *mover, const void *settings, tn_mover_state *state)
{
    const mover_instance *self = mover->self;
    *state = (tn_mover_state){0};
    self->definition->reset(settings ? settings : self->settings, state);
}

static float finite_or_zero(float value)
{
    return isfinite(value) ? value : 0;
}

/* Commands come from scripts and over networks. */
static tn_command within_range(tn_command command)
{
    command.forward = tn_clamp(finite_or_zero(command.forward), -1, 1);
    command.side = tn_clamp(finite_or_zero(command.side), -1, 1);
    command.up = tn_clamp(finite_or_zero(command.up), -1, 1);
    command.yaw = finite_or_zero(command.yaw);
    command.pitch = finite_or_zero(command.pitch);
    return command;
}

static void move(const tn_mover *mover, const tn_move_request *request, tn_mover_state *state,
                 tn_move_result *result)
{
    const mover_instance *self = mover->self;
    *result = (tn_move_result){0};
    if (!(request->dt > 0)) {
        return;
    }
    tn_move_request checked;
    tn_widen(&checked, sizeof checked, request);
    checked.settings = request->settings ? request->settings : self->settings;
    checked.command = within_range(request->command);
    if (!isfinite(tn_dot(state->velocity, state->velocity))) {
        state->velocity = tn_vec(0, 0, 0);
    }
    self->definition->move(&checked, self->host->inch, state, result);
}

static const char *mode_name(const tn_mover *mover, uint32_t mode)
{
    const mover_instance *self = mover->self;
    return mode < self->definition->mode_count ? self->definition->mode_names[mode] : NULL;
}

static void shift(const tn_mover *mover, tn_mover_state *state, tn_vec3 to)
{
    const mover_instance *self = mover->self;
    if (self->definition->shift) {
        self->definition->shift(state, to);
    }
}

tn_status mover_instance_create(const mover_definition *definition,
                                const tn_create_request *request, void **instance, tn_error *error)
{
    mover_instance *self = request->host->allocate(request->host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    *self = (mover_instance){
        .table = {sizeof(tn_mover), 0, self, reset, move, mode_name, NULL, shift},
        .definition = definition,
        .host = request->host,
        .settings = request->sections[0].values,
    };
    *instance = self;
    return TN_OK;
}

void mover_instance_destroy(void *instance)
{
    mover_instance *self = instance;
    self->host->release(self->host, self);
}

const void *mover_instance_table(void *instance, const char *interface)
{
    mover_instance *self = instance;
    return strcmp(interface, TN_MOVER) == 0 ? &self->table : NULL;
}
