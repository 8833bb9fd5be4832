test_programs += {'origin/systems': {'sources': files('systems.c')}}

origin_shifts = executable(
  'origin_shifts',
  'shifts.c',
  c_args: '-Wno-unused-parameter',
  dependencies: [support, tenon_record],
)

foreach name : ['rigid-prop', 'body-world'] + engines.keys()
  test(
    'shifts-' + name,
    origin_shifts,
    args: name,
    suite: 'origin',
    env: test_environment,
    depends: plugin_targets,
  )
endforeach
