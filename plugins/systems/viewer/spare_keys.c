#include "spare_keys.h"

#define KEY(name) SDL_SCANCODE_##name

/* No input takes more keys than bits. */
/* clang-format off */
static const SDL_Scancode keys[TN_SPARE_INPUT_BITS] = {
    KEY(X), KEY(Z), KEY(B), KEY(T), KEY(1), KEY(2), KEY(3), KEY(4), KEY(5), KEY(6), KEY(7), KEY(8),
    KEY(9), KEY(0), KEY(Y), KEY(U), KEY(I), KEY(O), KEY(J), KEY(K), KEY(L), KEY(M), KEY(F1),
    KEY(F2), KEY(F3)};
/* clang-format on */

bool next_spare_binding(const tn_host *host, spare_binding *binding)
{
    binding->first_key += binding->key_count;
    for (const tn_input *one; (one = tn_input_at(host, binding->next_input++));) {
        if (!tn_standard_button(one->name) && tn_input_find(host, one->name) == one) {
            binding->input = one;
            binding->key_count = one->width == TN_INPUT_BUTTON ? 1 : 2;
            return binding->first_key + binding->key_count <= TN_COUNT(keys);
        }
    }
    return false;
}

uint32_t spare_key_of(SDL_Scancode key)
{
    for (uint32_t i = 0; i < TN_COUNT(keys); i++) {
        if (keys[i] == key) {
            return 1u << i;
        }
    }
    return 0;
}

uint32_t spare_keys_down(void)
{
    const Uint8 *keyboard = SDL_GetKeyboardState(NULL);
    uint32_t down = 0;
    for (uint32_t i = 0; i < TN_COUNT(keys); i++) {
        down |= keyboard[keys[i]] ? 1u << i : 0;
    }
    return down;
}

const char *spare_key_name(uint32_t index)
{
    return SDL_GetScancodeName(keys[index]);
}

void obey_spare_keys(const tn_host *host, uint32_t down, tn_command *command)
{
    for (spare_binding binding = {0}; next_spare_binding(host, &binding);) {
        const uint32_t more = down >> binding.first_key & 1;
        const uint32_t less = binding.key_count == 2 && (down >> binding.first_key & 2);
        tn_input_write(command, tn_input_mask(host, binding.input->name),
                       (float)more - (float)less);
    }
}
