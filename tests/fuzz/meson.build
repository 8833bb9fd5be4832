# Small, and so without the sanitizers.
seed_plugin = shared_module(
  'input',
  '../host/fixtures/probe.c',
  name_prefix: '',
  c_args: ['-DNAME="input"', '-DKIND="thing"', '-fno-sanitize=all'],
  link_args: ['-s', '-Wl,-z,noseparate-code'],
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_sanitize=none'],
  dependencies: abi,
)

cli_folder = meson.project_source_root() / 'host/cli'
cli_readers = static_library(
  'cli_readers',
  cli_folder / 'number_lines.c',
  cli_folder / 'sweeps.c',
  cli_folder / 'validate/fused.c',
  cli_folder / 'validate/posix/elf_file.c',
  'validator_reader.c',
  c_args: ['-Dfile_map=map_input', '-Wno-unused-parameter'],
  dependencies: support,
)

fuzz_targets = declare_dependency(
  dependencies: [tenon_record, brush_testing, mesh_writers],
  link_with: static_library(
    'fuzz_targets',
    files('exercise.c', 'seeds.c', 'targets.c'),
    link_with: cli_readers,
    c_args: ('gltf' in plugins ? ['-DHAS_GLTF'] : []) + [
      '-DHAS_MESHOPTIMIZER=@0@'.format(meshoptimizer.found().to_int()),
      '-DHAS_PNG=@0@'.format(terrain_png.found().to_int()),
      '-DSEED_PLUGIN="@0@"'.format(seed_plugin.full_path()),
    ],
    dependencies: [support, tenon_record, brush_testing, mesh_writers],
  ),
)

test_programs += {
  'fuzz/calls': {
    'sources': files('caller.c', 'calls.c', 'query_calls.c', 'scene_calls.c', 'system_calls.c', 'world_calls.c'),
    'dependencies': [
      fuzz_targets,
      declare_dependency(compile_args: '-DHAS_GLTF=@0@'.format(('gltf' in plugins).to_int())),
    ],
  },
  'fuzz/energy': {'sources': files('energy.c')},
  'fuzz/inputs': {'sources': files('inputs.c'), 'dependencies': [fuzz_targets], 'depends': [seed_plugin]},
}

# Only fuzz.sh builds it.
if cc.get_id() == 'clang'
  executable(
    'fuzzer',
    'fuzzer.c',
    c_args: '-Wno-unused-parameter',
    link_args: '-fsanitize=fuzzer',
    link_depends: seed_plugin,
    export_dynamic: true,
    dependencies: [support, fuzz_targets],
    build_by_default: false,
  )
endif
