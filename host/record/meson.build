libtenon_record = shared_library(
  'tenon-record',
  files(
    'arguments.c',
    'entry.c',
    'home.c',
    'levels.c',
    'proxies.c',
    'recorder.c',
    'repeat.c',
    'replay.c',
    'roster.c',
    'survey.c',
    'tape.c',
    'targets.c',
  ),
  c_args: strict_warnings,
  include_directories: 'include',
  dependencies: [tenon, platform],
  gnu_symbol_visibility: 'hidden',
  link_args: is_windows ? [] : ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  override_options: get_option('b_sanitize') == 'none' ? [] : ['b_lundef=false'],
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

tenon_record = declare_dependency(
  include_directories: 'include',
  link_with: libtenon_record,
  dependencies: tenon,
)
meson.override_dependency('tenon-record', tenon_record)

pkg_config.generate(
  name: 'tenon-record',
  description: 'Records and replays a game that uses Tenon',
  libraries: ['-L${libdir}', '-ltenon-record'],
  requires: 'tenon',
)

install_subdir('include/tenon', install_dir: get_option('includedir'))
