if 'gltf' in plugins
  foreach name : ['geometry', 'physics', 'real_files']
    test_programs += {
      'gltf/' + name: {
        'sources': files(name + '.c'),
        'dependencies': [
          declare_dependency(compile_args: meshoptimizer.found() ? ['-DHAS_MESHOPTIMIZER'] : []),
        ],
      },
    }
  endforeach
endif
