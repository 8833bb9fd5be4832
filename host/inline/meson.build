# The headers' inline calls as symbols, for languages that cannot read C.
libtenon_inline = shared_library(
  'tenon-inline',
  custom_target(
    output: 'inline.c',
    depfile: 'inline.d',
    command: [find_program('export.sh'), '@OUTPUT@', '@DEPFILE@', meson.project_source_root(), cc.cmd_array()],
  ),
  dependencies: tenon,
  override_options: get_option('b_sanitize') == 'none' ? [] : ['b_lundef=false'],
  version: meson.project_version(),
  install: not is_wheel,
  install_rpath: '$ORIGIN',
)
