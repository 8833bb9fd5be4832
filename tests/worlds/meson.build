foreach name : ['boxes', 'conformance', 'seams']
  test_programs += {'worlds/' + name: {'sources': files(name + '.c'), 'dependencies': [site]}}
endforeach

subdir('gltf')
subdir('terrain')
subdir('chunks')
