field = declare_dependency(
  link_with: static_library('field', 'field.c', c_args: '-Wno-unused-parameter', dependencies: [support, common]),
  include_directories: '.',
  dependencies: common,
)
foreach name : ['company', 'far', 'forces', 'motion', 'silence', 'surfaces']
  test_programs += {'body-world/' + name: {'sources': files(name + '.c'), 'dependencies': [field]}}
endforeach
beacon_path = declare_dependency(compile_args: '-DBEACON="@0@"'.format(beacon.full_path()))
test_programs += {
  'body-world/games': {
    'sources': files('games.c'),
    'dependencies': [beacon_path],
    'depends': [beacon, tenon_command],
  },
}

benchmark(
  'crowd',
  executable('crowd_benchmark', 'crowd_benchmark.c', dependencies: support),
  suite: 'body-world',
  env: test_environment,
  depends: plugin_targets,
  timeout: 600,
)
