project(
  'tenon',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c17',
    'buildtype=release',
    'warning_level=2',
    'pkgconfig.relocatable=true',
  ],
)

cc = meson.get_compiler('c')
is_windows = host_machine.system() == 'windows'
is_wheel = get_option('wheel')

# Results are the same bits everywhere only while no multiply and add are fused.
add_project_arguments(
  '-ffp-contract=off',
  '-fno-math-errno',
  '-D_GNU_SOURCE',
  '-DTENON_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)

if is_windows
  add_project_arguments(
    # An unoptimised build would call MinGW's sqrt, which rounds twice on the x87 unit.
    '-Dsqrt=__builtin_sqrt',
    # The default model reaches other files' variables through shared stubs, by which two plugins
    # that are linked into one program would get each other's.
    '-mcmodel=small',
    language: 'c',
  )
  add_project_link_arguments('-static-libgcc', language: 'c') # one DLL fewer to ship
endif

# For the source, not the tests. CI makes them errors.
strict_warnings = cc.get_supported_arguments(
  '-Wcast-qual',
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wpedantic',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)
if is_windows
  strict_warnings += '-Wno-float-conversion' # MinGW's isfinite() sets it off
endif

maths = cc.find_library('m', required: false)

subdir('abi')
subdir('host')
subdir('plugins')

if is_wheel
  subdir_done()
endif

alias_target('python', python_package, plugin_targets)

subdir('host/static')

# All that `tenon` needs, without the tests.
alias_target('runnable', tenon_command, plugin_targets)

install_subdir('config', exclude_files: 'README.md', install_dir: get_option('datadir') / 'tenon')

if is_windows
  subdir('tests/windows')
elif get_option('tests') == 'true' or (get_option('tests') == 'auto' and not meson.is_subproject())
  subdir('tests')
endif
