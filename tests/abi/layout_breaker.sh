#!/bin/sh
# layout_breaker.sh SOURCE_ROOT COMPILER...
# layout.sh names each kind of fault in a copy of the headers, also in structs that have grown.
set -eu
root=$1
shift
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir -p "$copy/abi/include/tenon" "$copy/host/lib/include/tenon"
cp "$root"/abi/include/tenon/*.h "$copy/abi/include/tenon"
cp "$root"/host/*/include/tenon/*.h "$copy/host/lib/include/tenon"
ln -s "$root/tests" "$copy/tests"

# An edit, and what the report must then hold.
faults='s/float damping; /uint32_t damping; /	tn_body::damping
s/float facing, float pitch);/double facing, float pitch);/	tn_bodies::face
s/tn_id (\*held)/uint32_t (*held)/	tn_carry::held
s/uint32_t sleep; /uint32_t sleeps; /	tn_step_request::sleep
s/^    float tick_ms;/    float added; float tick_ms;/	float tick_ms. offset changed
/^    float fall_damage;/d	fall_damage
/^    uint32_t spawn_count;/d	spawn_count
s/tn_bodies_clear/tn_bodies_empty/	void tn_bodies_clear
s/float tn_walk_pitch(/double tn_walk_pitch(/	tn_walk_pitch
s/tn_sim \*sim, double seconds/tn_sim *sim, float seconds/	function_tn_sim_advance
s/^TN_EXPORT void tn_sim_close.*//	function_tn_sim_close
s/(void \*context, uint32_t index);/(void *context, uint64_t index);/	tn_job
s/^#define TN_BUTTON_AIM .*/#define TN_BUTTON_AIM 0x80u/	TN_BUTTON_AIM
s/^struct tn_pen {/struct tn_pencil {\n    int lead;\n};\n&/	no rows for tn_pencil'

printf '%s\n' "$faults" | cut -f 1 | sed -i -f - "$copy"/*/include/tenon/*.h "$copy"/*/*/include/tenon/*.h
status=0
found=$("$root/tests/abi/layout.sh" "$copy" "$@") || status=$?
[ $status != 77 ] || exit 77
printf '%s\n' "$faults" | cut -f 2 | while read -r sign; do
    printf '%s\n' "$found" | grep -q "$sign" || { echo "missed: $sign" && exit 1; }
done
[ $status = 1 ]
