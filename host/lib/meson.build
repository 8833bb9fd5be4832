inih = dependency('inih')

# A DLL exports only what is marked, and so needs no list.
library_link_arguments = is_windows ? [] : ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map']

libtenon = shared_library(
  'tenon',
  ini_sources,
  files(
    '../frame/frame.c',
    'choose.c',
    'inspect.c',
    'library.c',
    'module.c',
    'outline.c',
    'search_path.c',
    'services.c',
    'sim.c',
    'snapshot.c',
    'tick.c',
    'unchosen.c',
  ),
  c_args: strict_warnings,
  dependencies: [platform, inih],
  gnu_symbol_visibility: 'hidden',
  link_args: library_link_arguments,
  link_depends: 'exports.map',
  # Clang's sanitizers leave their own symbols for the program to supply.
  override_options: get_option('b_sanitize') == 'none' ? [] : ['b_lundef=false'],
  version: meson.project_version(),
  install: not is_wheel,
)

tenon = declare_dependency(include_directories: 'include', link_with: libtenon, dependencies: abi)
meson.override_dependency('tenon', tenon)

if is_wheel
  subdir_done()
endif

# Outside /usr, a game has to be told where the library is.
pkg_config.generate(
  name: 'tenon',
  description: 'Game physics with every part replaceable',
  libraries: ['-L${libdir}', '-ltenon'] + (get_option('prefix') == '/usr' or is_windows ? [] : ['-Wl,-rpath,${libdir}']),
  requires: 'tenon-abi',
)

install_subdir('include/tenon', install_dir: get_option('includedir'))

# The library looks for plugins in the folder "tenon" beside itself. This link gives the build tree
# the layout of an installation, so that no path is compiled in.
if is_windows
  meson.add_devenv({'TENON_PLUGIN_PATH': meson.project_build_root() / 'plugins'})
else
  run_command('ln', '-sfn', '../../plugins', meson.current_build_dir() / 'tenon', check: true)
endif
