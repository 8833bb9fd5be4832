/* The controls that every kind of vehicle has. A vehicle is a body of the scene, and each system
 * that drives some offers this, so ask the providers in turn. One thread at a time. */
#ifndef TENON_VEHICLES_H
#define TENON_VEHICLES_H

#include "host.h"

#define TN_VEHICLES "tenon.vehicles/1"

typedef struct tn_controls {
    float throttle; /* 0..1 */
    float brake;    /* 0..1; from rest it reverses */
    float steer;    /* -1..1; right is positive */
    uint32_t handbrake;
} tn_controls;

typedef struct tn_vehicle {
    tn_controls controls;
    tn_id ground; /* what it or one of its wheels is on, or TN_ID_NONE */
    float speed;  /* along its facing; negative in reverse */
    uint32_t reserved;
} tn_vehicle;

typedef struct tn_vehicles tn_vehicles;
struct tn_vehicles {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Returns 0 and zeroes the vehicle when the id is not one of this provider's. */
    uint32_t (*read)(const tn_vehicles *vehicles, tn_id id, tn_vehicle *vehicle);

    /* Controls hold until they are replaced. Values out of range are clamped. */
    void (*set_controls)(const tn_vehicles *vehicles, tn_id id, const tn_controls *controls);
};

/* Reads the vehicle from whichever provider drives it, and returns that provider's table. NULL,
 * with the vehicle zeroed, for an id that is no vehicle's. */
static inline const tn_vehicles *tn_vehicle_find(const tn_host *host, tn_id id, tn_vehicle *vehicle)
{
    const tn_provider *provider = NULL;
    memset(vehicle, 0, sizeof *vehicle);
    for (uint32_t i = 0; (provider = host->find(host, TN_VEHICLES, i)); i++) {
        const tn_vehicles *vehicles = (const tn_vehicles *)provider->table;
        if (vehicles->read(vehicles, id, vehicle)) {
            return vehicles;
        }
    }
    return NULL;
}

#endif
