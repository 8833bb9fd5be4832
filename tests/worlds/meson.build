built_worlds = declare_dependency(compile_args: 'gltf' in plugins ? ['-DHAS_GLTF'] : [])
foreach name : ['boxes', 'conformance', 'distance', 'seams']
  test_programs += {
    'worlds/' + name: {'sources': files(name + '.c'), 'dependencies': [site, built_worlds]},
  }
endforeach

subdir('gltf')
subdir('terrain')
subdir('chunks')
subdir('origin')
