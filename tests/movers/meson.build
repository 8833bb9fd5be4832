course = declare_dependency(
  link_with: static_library(
    'course',
    'course.c',
    c_args: '-Wno-unused-parameter',
    dependencies: [support, common],
  ),
  dependencies: common,
)

foreach name : [
  'capsules',
  'in_scene',
  'parkour_chains',
  'parkour_ledges',
  'parkour_moves',
  'parkour_volumes',
  'parkour_walls',
  'real_maps',
  'snags',
  'source_presets',
  'source_running',
  'source_surfing',
  'source_terrain',
  'source_volumes',
]
  test_programs += {'movers/' + name: {'sources': files(name + '.c'), 'dependencies': [course]}}
endforeach

# The maps are in a pack.
if libzip.found()
  benchmark(
    'instructions',
    files('instructions.sh'),
    args: tenon_command,
    depends: plugin_targets,
    suite: 'movers',
    timeout: 1800,
  )
endif
