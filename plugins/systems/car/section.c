/* The ini's [car NAME]. */
#include "car.h"

typedef struct car_values {
    uint32_t preset;
    tn_vec3 position;
    float facing, speed, load, fuel;
    const char *tag;
    tn_car_model model; /* unset where the preset holds */
} car_values;

static const char *const presets[] = {
    [TN_CAR_PRESET_CAR] = "car", [TN_CAR_PRESET_TRUCK] = "truck", NULL};

#define KEY(field, kind, measure) TN_FIELD(car_values, field, kind, measure)
#define MODEL(field, kind, measure)                                                                \
    .name = #field, .type = TN_SETTING_##kind, .dimension = TN_DIMENSION_##measure,                \
    .offset = offsetof(car_values, model.field)

/* clang-format off */
static const tn_setting settings[] = {
    {KEY(preset, CHOICE, NONE), .fallback = "car", .choices = presets,
     .help = "gives every key from radius on that is left out"},
    {KEY(position, NUMBER, LENGTH), .components = 3, .fallback = "0 0 0", .help = "of its centre"},
    {KEY(facing, NUMBER, ANGLE), .fallback = "0", .help = "a compass bearing"},
    {KEY(speed, NUMBER, SPEED), .fallback = "0", .help = "at the start; negative in reverse"},
    {KEY(load, NUMBER, MASS), .fallback = "0", .least = "0", .help = "on top of its own mass"},
    {KEY(fuel, NUMBER, NONE), .least = "0", .help = "litres in a full tank; without it, no end"},
    {KEY(tag, TEXT, NONE), .help = "text for the game; the preset's name by default"},
    {MODEL(radius, NUMBER, LENGTH), .least = "1 mm", .most = "100 m", .help = "of its sphere"},
    {MODEL(mass, NUMBER, MASS), .least = "0.001", .help = "when it is empty"},
    {MODEL(max_load, NUMBER, MASS), .least = "0", .help = "the most that it carries"},
    {MODEL(top_speed, NUMBER, SPEED), .least = "1 mm/s", .help = "forwards"},
    {MODEL(reverse_speed, NUMBER, SPEED), .least = "1 mm/s", .help = "backwards"},
    {MODEL(engine_force, NUMBER, FORCE), .least = "0", .help = "from rest, at full throttle"},
    {MODEL(brake_force, NUMBER, FORCE), .least = "0", .help = "with the pedal right down"},
    {MODEL(grip, NUMBER, ACCELERATION), .least = "0",
     .help = "the most that the tyres take: about 3 m/s2 in the wet and 1 m/s2 on ice"},
    {MODEL(rolling_resistance, NUMBER, ACCELERATION), .least = "0", .help = "slows it always"},
    {MODEL(engine_braking, NUMBER, ACCELERATION), .least = "0",
     .help = "slows it while no pedal is down"},
    {MODEL(turn_radius, NUMBER, LENGTH), .least = "1 mm", .help = "at full lock"},
    {MODEL(turn_rate, NUMBER, SPIN), .least = "0", .help = "the fastest that it turns"},
    {MODEL(gears, INTEGER, NONE), .least = "1", .most = "100", .help = "forward ones"},
    {MODEL(idle_rpm, NUMBER, NONE), .least = "0", .help = "of the engine at rest"},
    {MODEL(max_rpm, NUMBER, NONE), .least = "0", .help = "at the top of a gear"},
    {MODEL(consumption, NUMBER, NONE), .least = "0",
     .help = "litres in 100 km, empty and at full throttle"},
};
/* clang-format on */

const tn_section_kind car_section = {.name = "car",
                                     .help = "a car or a truck",
                                     .settings = settings,
                                     .setting_count = TN_COUNT(settings),
                                     .values_size = sizeof(car_values),
                                     .flags = TN_SECTION_NAMED};

static tn_car_model model_from(const tn_host *host, const car_values *values)
{
    tn_car_model model = preset_model(host, values->preset);
    const model_numbers given = numbers_of(&values->model);
    model_numbers numbers = numbers_of(&model);
    for (uint32_t i = 0; i < MODEL_NUMBERS; i++) {
        numbers.values[i] = tn_set_or(given.values[i], numbers.values[i]);
    }
    set_numbers(&model, &numbers);
    model.gears = values->model.gears == TN_UNSET_INTEGER ? model.gears : values->model.gears;
    return model;
}

tn_status add_car_section(const struct fleet *fleet, const tn_section *section, tn_error *error)
{
    const car_values *values = section->values;
    const tn_cars *cars = &fleet->table;
    const tn_car_model model = model_from(fleet->scene.host, values);
    if (values->load > model.max_load) {
        return tn_fail_at(error, tn_section_place(section, "load"),
                          "[car %s] carries at most %g kg, not %g; lower load or raise max_load",
                          section->name, model.max_load, values->load);
    }
    const tn_shape sphere = tn_shape_sphere(model.radius);
    tn_body body = tn_body_default();
    body.name = section->name;
    body.kind = TN_BODY_KINEMATIC;
    body.pose.position = values->position;
    body.facing = values->facing;
    body.tag = values->tag ? values->tag : presets[values->preset];
    body.shape_count = 1;
    body.shapes = &sphere;

    tn_id id = TN_ID_NONE;
    tn_status status = cars->bodies->add(cars->bodies, &body, &id, error);
    status = status == TN_OK ? cars->set_model(cars, id, &model, error) : status;
    if (status != TN_OK) {
        tn_error_locate(error, section->place);
        return status;
    }
    find_car(fleet, id)->has_ini_model = true;
    cars->set_speed(cars, id, values->speed);
    cars->set_load(cars, id, values->load);
    find_car(fleet, id)->ini_load = find_car(fleet, id)->load;
    cars->fit_tank(cars, id, values->fuel);
    return TN_OK;
}
