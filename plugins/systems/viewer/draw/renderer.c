/* A picture is the objects' depth as the sun sees it, then solids, sky, edges, glass, marks, pins
 * and the overlay. */
#include "renderer.h"

#include "font.h"
#include "models.h"

/* Of the range: how far below its caster a shadow starts to fade. */
#define SHADOW_DROP_SHARE 0.4f
#define HAZE_RANGES 14.0f
#define HIDDEN_MARK_OPACITY 0.16f

/* The locations of the surface shader's inputs. */
enum {
    CORNER,
    CORNER_NORMAL,
    CORNER_TINT,
    POSITION,
    ROTATION,
    SCALE_AND_STRETCH,
    PATTERN,
    INSTANCE_TINT,
    INPUT_COUNT
};

static void store(stored_list *list, const void *items, uint32_t count, size_t item_size)
{
    if (!list->buffer) {
        glGenBuffers(1, &list->buffer);
    }
    glBindBuffer(GL_ARRAY_BUFFER, list->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * item_size), items, GL_DYNAMIC_DRAW);
    list->count = (GLsizei)count;
}

#define STORE(list, array) store((list), (array).items, (array).count, sizeof *(array).items)

static void store_sketch(stored_sketch *stored, const sketch *page)
{
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        STORE(&stored->triangles[layer], page->triangles[layer]);
    }
    STORE(&stored->edges, page->edges);
}

static GLuint make_texture(GLint format, GLenum channels, int width, int height, const void *bytes)
{
    const GLint filter = bytes ? GL_LINEAR : GL_NEAREST;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, channels, GL_UNSIGNED_BYTE, bytes);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    return texture;
}

tn_status renderer_start(renderer *painter, const tn_host *host, tn_error *error)
{
    struct {
        uint8_t atlas[FONT_ATLAS_HEIGHT][FONT_ATLAS_WIDTH];
        vertex vertices[MOST_MODEL_VERTICES];
    } *scratch = host->allocate(host, sizeof *scratch);
    if (!scratch) {
        return tn_fail_memory(error);
    }
    GLuint inputs = 0;
    glGenVertexArrays(1, &inputs);
    glBindVertexArray(inputs);
    for (model shape = 0; shape < MODEL_COUNT; shape++) {
        const uint32_t count = model_build(shape, scratch->vertices);
        store(&painter->models[shape], scratch->vertices, count, sizeof(vertex));
    }
    font_paint((uint8_t *)&scratch->atlas);
    painter->font =
        make_texture(GL_R8, GL_RED, FONT_ATLAS_WIDTH, FONT_ATLAS_HEIGHT, scratch->atlas);
    host->release(host, scratch);

    painter->shadow_map = make_texture(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, SHADOW_MAP_SIZE,
                                       SHADOW_MAP_SIZE, NULL);
    glGenFramebuffers(1, &painter->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, painter->shadow_target);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, painter->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glGenFramebuffers(1, &painter->sampled_target);
    glGenFramebuffers(1, &painter->final_target);

    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthFunc(GL_LEQUAL);
    glPolygonOffset(1, 2);
    return shaders_build(painter->programs, error);
}

static void attach_buffer(const renderer *painter, GLuint *buffer, GLenum role, int samples)
{
    const GLenum format = role == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
    glDeleteRenderbuffers(1, buffer);
    glGenRenderbuffers(1, buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, painter->width,
                                     painter->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, role, GL_RENDERBUFFER, *buffer);
}

tn_status renderer_resize(renderer *painter, int width, int height, int samples, tn_error *error)
{
    if (width == painter->width && height == painter->height && samples == painter->samples) {
        return TN_OK;
    }
    painter->width = width;
    painter->height = height;
    painter->samples = samples;
    GLint most = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    const int granted = samples == 1 ? 0 : samples < most ? samples : most;
    glBindFramebuffer(GL_FRAMEBUFFER, painter->final_target);
    attach_buffer(painter, &painter->final_colour, GL_COLOR_ATTACHMENT0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, painter->sampled_target);
    attach_buffer(painter, &painter->sampled_colour, GL_COLOR_ATTACHMENT0, granted);
    attach_buffer(painter, &painter->sampled_depth, GL_DEPTH_ATTACHMENT, granted);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return tn_fail(
            error, TN_UNSUPPORTED,
            "OpenGL cannot draw %d by %d pixels; lower [viewer] width, height or samples", width,
            height);
    }
    return TN_OK;
}

void renderer_store_level(renderer *painter, const sketch *level)
{
    store_sketch(&painter->level, level);
}

/* Has an input read from the bound buffer: so many floats, or for 0 a colour. */
static void feed(GLuint input, GLint floats, size_t stride, size_t offset)
{
    glEnableVertexAttribArray(input);
    glVertexAttribDivisor(input, input >= POSITION);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer. */
    const void *start = (const void *)offset;
    glVertexAttribPointer(input, floats ? floats : 4, floats ? GL_FLOAT : GL_UNSIGNED_BYTE, !floats,
                          (GLsizei)stride, start);
}

static void stop_feeding(GLuint first)
{
    for (GLuint input = first; input < INPUT_COUNT; input++) {
        glDisableVertexAttribArray(input);
    }
}

static void feed_vertices(const stored_list *list)
{
    glBindBuffer(GL_ARRAY_BUFFER, list->buffer);
    feed(CORNER, 3, sizeof(vertex), offsetof(vertex, position));
    feed(CORNER_NORMAL, 3, sizeof(vertex), offsetof(vertex, normal));
    feed(CORNER_TINT, 0, sizeof(vertex), offsetof(vertex, tint));
}

/* As one white instance that leaves every vertex where it is. */
static void draw_list(const stored_list *list, GLenum primitive, float pattern)
{
    feed_vertices(list);
    stop_feeding(POSITION);
    glVertexAttrib3f(POSITION, 0, 0, 0);
    glVertexAttrib4f(ROTATION, 0, 0, 0, 1);
    glVertexAttrib4f(SCALE_AND_STRETCH, 1, 1, 1, 0);
    glVertexAttrib1f(PATTERN, pattern);
    glVertexAttrib4f(INSTANCE_TINT, 1, 1, 1, 1);
    glDrawArrays(primitive, 0, list->count);
}

static void draw_objects(renderer *painter, const sketch *objects, int layer)
{
    draw_list(&painter->objects.triangles[layer], GL_TRIANGLES, 0);
    for (model shape = 0; shape < MODEL_COUNT; shape++) {
        feed_vertices(&painter->models[shape]);
        STORE(&painter->stream, objects->instances[layer][shape]);
        feed(POSITION, 3, sizeof(instance), offsetof(instance, pose.position));
        feed(ROTATION, 4, sizeof(instance), offsetof(instance, pose.rotation));
        feed(SCALE_AND_STRETCH, 4, sizeof(instance), offsetof(instance, scale));
        feed(PATTERN, 1, sizeof(instance), offsetof(instance, pattern));
        feed(INSTANCE_TINT, 0, sizeof(instance), offsetof(instance, tint));
        glDrawArraysInstanced(GL_TRIANGLES, 0, painter->models[shape].count, painter->stream.count);
    }
}

static void set_number(GLuint in, const char *name, float value)
{
    glUniform1f(glGetUniformLocation(in, name), value);
}

static void set_vector(GLuint in, const char *name, tn_vec3 value)
{
    glUniform3f(glGetUniformLocation(in, name), value.x, value.y, value.z);
}

static void set_matrix(GLuint in, const char *name, matrix value)
{
    float numbers[16];
    memcpy(numbers, &value, sizeof numbers);
    glUniformMatrix4fv(glGetUniformLocation(in, name), 1, GL_TRUE, numbers);
}

static GLuint use(const renderer *painter, program which, const viewpoint *from, matrix projection)
{
    const GLuint chosen = painter->programs[which];
    glUseProgram(chosen);
    set_matrix(chosen, "projection", projection);
    set_vector(chosen, "eye", from->eye);
    return chosen;
}

static void draw_shadow_map(renderer *painter, const viewpoint *from, const sketch *objects)
{
    glBindFramebuffer(GL_FRAMEBUFFER, painter->shadow_target);
    glViewport(0, 0, SHADOW_MAP_SIZE, SHADOW_MAP_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    use(painter, PROGRAM_SHADOW, from, sun_projection(from));
    draw_objects(painter, objects, LAYER_SOLID);
}

static void draw_space(renderer *painter, const viewpoint *from, const sketch *objects)
{
    const matrix projection = eye_projection(from, (float)painter->width / (float)painter->height);
    const GLuint surface = use(painter, PROGRAM_SURFACE, from, projection);
    const float texel = 2 * from->range / SHADOW_MAP_SIZE;
    set_matrix(surface, "sun_projection", sun_projection(from));
    set_vector(surface, "sun", sun_direction());
    set_number(surface, "shadow_texel", painter->has_shadows ? texel : 0);
    set_number(surface, "shadow_fade", SUN_DEPTH_RANGES / SHADOW_DROP_SHARE);
    set_number(surface, "cell", objects->host->metre == 1 ? 1 : 32);
    set_number(surface, "haze", HAZE_RANGES * from->range);
    set_number(surface, "opacity", 1);
    glBindTexture(GL_TEXTURE_2D, painter->shadow_map);

    /* Solids are pushed back a little, so that edges and glass that lie on them win. */
    glEnable(GL_POLYGON_OFFSET_FILL);
    draw_objects(painter, objects, LAYER_SOLID);
    draw_list(&painter->level.triangles[LAYER_SOLID], GL_TRIANGLES, PATTERN_GRID);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_FALSE);

    use(painter, PROGRAM_SKY, from, projection);
    stop_feeding(CORNER);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    glUseProgram(surface);
    glEnable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    draw_list(&painter->level.edges, GL_LINES, 0);
    draw_list(&painter->objects.edges, GL_LINES, 0);
    draw_list(&painter->level.triangles[LAYER_GLASS], GL_TRIANGLES, PATTERN_GRID);
    draw_objects(painter, objects, LAYER_GLASS);

    STORE(&painter->stream, objects->marks);
    draw_list(&painter->stream, GL_LINES, 0);
    glDisable(GL_DEPTH_TEST);
    set_number(surface, "opacity", HIDDEN_MARK_OPACITY);
    draw_list(&painter->stream, GL_LINES, 0);

    STORE(&painter->stream, objects->pins);
    set_number(surface, "opacity", 1);
    draw_list(&painter->stream, GL_LINES, 0);
}

static void draw_overlay(renderer *painter, const overlay *sheet)
{
    const GLuint flat = painter->programs[PROGRAM_OVERLAY];
    glUseProgram(flat);
    glUniform2f(glGetUniformLocation(flat, "screen"), (float)painter->width,
                (float)painter->height);
    glBindTexture(GL_TEXTURE_2D, painter->font);
    STORE(&painter->stream, sheet->triangles);
    stop_feeding(CORNER);
    feed(0, 4, sizeof(flat_vertex), offsetof(flat_vertex, x));
    feed(1, 0, sizeof(flat_vertex), offsetof(flat_vertex, tint));
    glDrawArrays(GL_TRIANGLES, 0, painter->stream.count);
}

static void copy_picture(const renderer *painter, GLuint from, GLuint to)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, painter->width, painter->height, 0, 0, painter->width, painter->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void renderer_draw(renderer *painter, const viewpoint *from, const sketch *objects,
                   const overlay *sheet)
{
    store_sketch(&painter->objects, objects);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    if (painter->has_shadows) {
        draw_shadow_map(painter, from, objects);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, painter->sampled_target);
    glViewport(0, 0, painter->width, painter->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_space(painter, from, objects);
    copy_picture(painter, painter->sampled_target, painter->final_target);
    draw_overlay(painter, sheet);
}

void renderer_show(const renderer *painter)
{
    copy_picture(painter, painter->final_target, 0);
}

void renderer_read(const renderer *painter, uint8_t *pixels)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, painter->final_target);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, painter->width, painter->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
}
