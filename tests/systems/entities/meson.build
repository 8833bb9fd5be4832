entities_testing = declare_dependency(
  link_with: static_library('entities_testing', 'maps.c', dependencies: support),
)

foreach name : [
  'attachments',
  'collision_models',
  'constraints',
  'doors',
  'explosions',
  'forces',
  'jump_pads',
  'logic',
  'machines',
  'momentum',
  'props',
  'quake_rules',
  'real_maps',
  'restraints',
  'source_rules',
  'state',
  'triggers',
  'wanderers',
]
  test_programs += {
    'entities/' + name: {'sources': files(name + '.c'), 'dependencies': [entities_testing]},
  }
endforeach

foreach name : ['jump_pads', 'wanderers']
  benchmark(
    name,
    executable(
      'entities_all_' + name,
      name + '.c',
      c_args: ['-DEVERY_MAP', '-Wno-unused-parameter'],
      dependencies: [support, entities_testing],
    ),
    suite: 'entities',
    env: test_environment,
    depends: plugin_targets,
    timeout: 1800,
  )
endforeach
