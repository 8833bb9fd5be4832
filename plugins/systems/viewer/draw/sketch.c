#include "sketch.h"

static int layer_of(colour tint)
{
    return tint.alpha == UINT8_MAX ? LAYER_SOLID : LAYER_GLASS;
}

static void add_vertex(sketch *page, vertex_list *list, vertex added)
{
    page->out_of_memory |= !ARRAY_PUSH(page->host, list, added);
}

static void add_line(sketch *page, vertex_list *list, tn_vec3 from, tn_vec3 to, colour tint)
{
    add_vertex(page, list, (vertex){.position = from, .tint = tint});
    add_vertex(page, list, (vertex){.position = to, .tint = tint});
}

void sketch_triangle(sketch *page, const tn_vec3 corners[3], tn_vec3 normal, colour tint)
{
    for (int i = 0; i < 3; i++) {
        add_vertex(page, &page->triangles[layer_of(tint)], (vertex){corners[i], normal, tint});
    }
}

void sketch_edge(sketch *page, tn_vec3 from, tn_vec3 to, colour tint)
{
    add_line(page, &page->edges, from, to, tint);
}

void sketch_mark(sketch *page, tn_vec3 from, tn_vec3 to, colour tint)
{
    add_line(page, &page->marks, from, to, tint);
}

void sketch_pin(sketch *page, tn_vec3 from, tn_vec3 to, colour tint)
{
    add_line(page, &page->pins, from, to, tint);
}

void sketch_model(sketch *page, model shape, instance placed)
{
    const int layer = layer_of(placed.tint);
    page->out_of_memory |= !ARRAY_PUSH(page->host, &page->instances[layer][shape], placed);
}

void sketch_clear(sketch *page)
{
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        page->triangles[layer].count = 0;
        for (int shape = 0; shape < MODEL_COUNT; shape++) {
            page->instances[layer][shape].count = 0;
        }
    }
    page->edges.count = page->marks.count = page->pins.count = 0;
    page->out_of_memory = false;
}

void sketch_release(sketch *page)
{
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        ARRAY_RELEASE(page->host, &page->triangles[layer]);
        for (int shape = 0; shape < MODEL_COUNT; shape++) {
            ARRAY_RELEASE(page->host, &page->instances[layer][shape]);
        }
    }
    ARRAY_RELEASE(page->host, &page->edges);
    ARRAY_RELEASE(page->host, &page->marks);
    ARRAY_RELEASE(page->host, &page->pins);
}
