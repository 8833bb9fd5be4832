fuzz_targets = declare_dependency(
  dependencies: [tenon_record, brush_testing, mesh_writers],
  link_with: static_library(
    'fuzz_targets',
    files('exercise.c', 'seeds.c', 'targets.c'),
    c_args: ('gltf' in plugins ? ['-DHAS_GLTF'] : []) + [
      '-DHAS_MESHOPTIMIZER=@0@'.format(meshoptimizer.found().to_int()),
      '-DHAS_PNG=@0@'.format(terrain_png.found().to_int()),
    ],
    dependencies: [support, tenon_record, brush_testing, mesh_writers],
  ),
)

foreach name : ['calls', 'energy', 'inputs']
  test_programs += {'fuzz/' + name: {'sources': files(name + '.c'), 'dependencies': [fuzz_targets]}}
endforeach

# Only fuzz.sh builds it.
if cc.get_id() == 'clang'
  executable(
    'fuzzer',
    'fuzzer.c',
    c_args: '-Wno-unused-parameter',
    link_args: '-fsanitize=fuzzer',
    export_dynamic: true,
    dependencies: [support, fuzz_targets],
    build_by_default: false,
  )
endif
