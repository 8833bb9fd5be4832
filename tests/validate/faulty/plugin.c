#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <tenon/bodies.h>
#include <unistd.h>

#include "fault.h"

static const char *fault;
static const tn_plugin *inner;

bool has_fault(const char *name)
{
    return strcmp(fault, name) == 0;
}

void misbehave(const wrapper *self)
{
    static volatile uint32_t calls;
    if (has_fault("crashes")) {
        (void)raise(SIGABRT);
    } else if (has_fault("hangs")) {
        (void)sleep(60);
    } else if (has_fault("exits")) {
        exit(0);
    } else if (has_fault("prints")) {
        (void)fputs("hello\n", stdout);
    } else if (has_fault("allocates")) {
        self->host.release(&self->host, self->host.allocate(&self->host, 1));
    } else if (has_fault("counts in a global")) {
        calls++;
    }
}

static tn_status tick(const tn_system *system, const tn_tick *now, tn_error *error)
{
    wrapper *self = WRAPPER_OF(system, system);
    const tn_bodies *bodies = tn_host_table(&self->host, TN_BODIES);
    const tn_id player = bodies->find(bodies, "player");
    misbehave(self);
    if (has_fault("needs a player") && player == TN_ID_NONE) {
        return tn_fail(error, TN_BAD_INPUT, "there is no player");
    }
    if (has_fault("does not save its count") && ++self->calls == 50) {
        tn_body_kick(bodies, player, tn_vec(0, 5 * self->host.metre, 5 * self->host.metre));
    }
    return self->inner_system->tick(self->inner_system, now, error);
}

static void commit_nothing(const tn_state *state, const tn_chunk *chunk)
{
}

static uint64_t constant_hash(const tn_state *state)
{
    return 1;
}

static tn_status accept_anything(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    return TN_OK;
}

static void shift_nothing(const tn_solver_origin *solver, tn_vec3 to)
{
}

static void place_nothing(const tn_solver_origin *solver, const tn_world *world,
                          const tn_site *zero)
{
}

static void wrap_tables(wrapper *self)
{
    self->inner_world = inner->table(self->inner, TN_WORLD);
    self->inner_mover = inner->table(self->inner, TN_MOVER);
    self->inner_solver = inner->table(self->inner, TN_SOLVER);
    self->inner_joints = inner->table(self->inner, TN_SOLVER_JOINTS);
    self->inner_contacts = inner->table(self->inner, TN_SOLVER_CONTACTS);
    self->inner_system = inner->table(self->inner, TN_SYSTEM);
    self->inner_state = inner->table(self->inner, TN_STATE);
    if (self->inner_world) {
        spoil_world(self);
    }
    if (self->inner_mover) {
        spoil_mover(self);
    }
    if (self->inner_solver) {
        spoil_solver(self);
    }
    if (self->inner_joints) {
        spoil_joints(self);
    }
    if (self->inner_contacts) {
        spoil_contacts(self);
    }
    const tn_solver_origin *origin = inner->table(self->inner, TN_SOLVER_ORIGIN);
    if (origin) {
        self->origin = *origin;
        self->origin.shift = has_fault("shifts nothing") ? shift_nothing : origin->shift;
        self->origin.place_world =
            has_fault("places no world") ? place_nothing : origin->place_world;
    }
    if (self->inner_system) {
        self->system = *self->inner_system;
        self->system.tick = tick;
        self->system.phases |= has_fault("invents a phase") ? 0x1000 : 0;
    }
    if (self->inner_state) {
        self->state = *self->inner_state;
        self->state.commit = has_fault("restores nothing") ? commit_nothing : self->state.commit;
        self->state.hash = has_fault("has one hash") ? constant_hash : self->state.hash;
        self->state.check = has_fault("trusts snapshots") ? accept_anything : self->state.check;
    }
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    if (has_fault("cannot start")) {
        return tn_fail(error, TN_UNSUPPORTED, "not today");
    }
    wrapper *self = *instance = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    self->host = *host;
    self->host.thread_count = has_fault("keeps to one thread") ? 1 : host->thread_count;
    tn_create_request passed = *request;
    passed.host = &self->host;
    const tn_status status = inner->create(&passed, &self->inner, error);
    if (status == TN_OK) {
        wrap_tables(self);
    } else if (!has_fault("leaks after a failure")) {
        host->release(host, self);
    }
    return status;
}

static void destroy(void *instance)
{
    const wrapper *self = instance;
    const tn_host host = self->host;
    inner->destroy(self->inner);
    if (!has_fault("leaks")) {
        host.release(&host, instance);
    }
}

static const void *table(void *instance, const char *interface)
{
    const wrapper *self = instance;
    const char *const names[] = {TN_WORLD, TN_MOVER,         TN_SOLVER,          TN_SYSTEM,
                                 TN_STATE, TN_SOLVER_JOINTS, TN_SOLVER_CONTACTS, TN_SOLVER_ORIGIN};
    const void *const tables[] = {&self->world,
                                  &self->mover,
                                  &self->solver,
                                  &self->system,
                                  &self->state,
                                  self->inner_joints ? &self->joints : NULL,
                                  self->inner_contacts ? &self->contacts : NULL,
                                  self->origin.size ? &self->origin : NULL};
    for (uint32_t i = 0; i < TN_COUNT(names); i++) {
        if (strcmp(interface, names[i]) == 0) {
            return tables[i];
        }
    }
    return NULL;
}

static void spoil_descriptor(tn_plugin *plugin)
{
    static tn_section_kind own;
    static const tn_setting unitless = {
        .name = "reach", .dimension = TN_DIMENSION_LENGTH, .fallback = "18", .help = "of what?"};
    static const char *const unnumbered[] = {"tenon.mover", NULL};
    static const char *const unheard_of[] = {"teleportation", NULL};
    if (plugin->section_kind_count == 1 && strcmp(inner->section_kinds->name, inner->name) == 0) {
        own = *inner->section_kinds;
        own.name = plugin->name;
        plugin->section_kinds = &own;
    }
    if (has_fault("has a length without a unit")) {
        own.settings = &unitless;
        own.setting_count = 1;
    }
    plugin->help = has_fault("has no help") ? NULL : plugin->help;
    plugin->offers = has_fault("has no interface number") ? unnumbered : plugin->offers;
    plugin->capabilities = has_fault("claims the unknown") ? unheard_of : plugin->capabilities;
}

const tn_plugin *tn_plugin_entry(void)
{
    static tn_plugin plugin;
    const char *path = getenv("TENON_INNER");
    fault = getenv("TENON_FAULT");
    if (!path || !fault || has_fault("crashes on load")) {
        abort();
    }
    const tn_plugin *(*entry)(void) = dlsym(dlopen(path, RTLD_NOW), TN_PLUGIN_ENTRY);
    inner = entry();
    plugin = *inner;
    plugin.name = PLUGIN_NAME;
    plugin.create = create;
    plugin.destroy = destroy;
    plugin.table = table;
    spoil_descriptor(&plugin);
    return &plugin;
}
