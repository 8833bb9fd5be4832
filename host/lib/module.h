/* A module's life: loaded, wired to the providers that it needs, created and destroyed. */
#ifndef HOST_MODULE_H
#define HOST_MODULE_H

#include "sim.h"

/* Loads the plugin's file and creates nothing. After a failure `*opened` is NULL. `interface`, or
 * NULL, is what the plugin is wanted for. */
tn_status module_open(tn_sim *sim, const char *name, const char *interface, tn_place place,
                      tn_module **opened, tn_error *error);

/* Gives it its sections. */
tn_status module_bind(tn_module *module, ini_file *ini, tn_error *error);

/* Refuses a need that the chosen plugins do not meet. */
tn_status module_check_needs(const tn_module *module, tn_error *error);

/* Creates a chosen module, and before it those that it needs. */
tn_status module_create(tn_module *module, tn_error *error);

/* Destroys the instance, if there is one. */
void module_destroy(tn_module *module);

/* Destroys it and unloads the file. */
void module_close(tn_module *module);

/* The chosen module of that name, or NULL. */
tn_module *module_named(const tn_sim *sim, const char *name);

bool module_offers(const tn_module *module, const char *interface);

/* As tn_host.find. */
const tn_provider *module_find_provider(const tn_module *module, const char *interface,
                                        uint32_t index);

#endif
