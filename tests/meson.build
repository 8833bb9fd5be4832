cmocka = dependency('cmocka')

# Included as "support/NAME.h".
support_sources = files(
  'support/fake_host.c',
  'support/files.c',
  'support/process.c',
  'support/sim.c',
  'support/stage.c',
  'support/testing.c',
)
support_sources += files('support/openarena.c')
# The fake host decodes text as the real one does.
support_dependencies = [tenon, cmocka, platform]
support = declare_dependency(
  include_directories: '.',
  link_with: static_library('support', support_sources, c_args: brush_features, dependencies: support_dependencies),
  dependencies: support_dependencies,
)

test_environment = {
  'TENON_COMMAND': tenon_command.full_path(),
  'TENON_PLUGIN_PATH': plugin_build_folder,
  'TENON_SOURCE': meson.project_source_root(),
}

# A program that links a sanitized library has to bring the sanitizers itself.
sanitizers = get_option('b_sanitize') == 'none' ? [] : ['-fsanitize=' + get_option('b_sanitize')]

facts = {
  'BUILD_FOLDER': meson.project_build_root(),
  'PREFIX': get_option('prefix'),
  'BINDIR': get_option('bindir'),
  'LIBDIR': get_option('libdir'),
  'DATADIR': get_option('datadir'),
  'MANDIR': get_option('mandir'),
  'COMPILER': ' '.join(cc.cmd_array() + sanitizers),
}
fact_defines = []
foreach name, value : facts
  fact_defines += f'-D@name@="@value@"'
endforeach
# For tests that build or install as a user does.
build_facts = declare_dependency(compile_args: fact_defines)

# Each folder adds 'SUITE/NAME': {'sources': ...} to this, with 'dependencies' and 'depends' where
# it has any.
test_programs = {}

subdir('abi')
subdir('host')
subdir('cli')
subdir('validate')
subdir('install')
subdir('systems/buoyancy')
subdir('systems/carry')
subdir('systems/entities')
subdir('systems/script')
subdir('systems/viewer')
subdir('common')
subdir('scene')
subdir('rollback')
subdir('movers')
subdir('worlds')
subdir('worlds/brush')
subdir('worlds/mesh')
subdir('systems/wheel')
subdir('solvers/adapters')
subdir('solvers/direct')
subdir('solvers/joints')
subdir('solvers/rigid-prop')
subdir('solvers/surfaces')
subdir('solvers/body-world')
subdir('systems/walk')
subdir('systems/car')
subdir('systems/ragdoll')
subdir('fuzz')
subdir('limits')
subdir('static')
subdir('python')

foreach path, program : test_programs
  test(
    path.split('/')[1],
    executable(
      path.underscorify(),
      program['sources'],
      c_args: '-Wno-unused-parameter',
      dependencies: [support] + program.get('dependencies', []),
    ),
    suite: path.split('/')[0],
    env: test_environment,
    depends: plugin_targets + program.get('depends', []),
    timeout: 600,
  )
endforeach
