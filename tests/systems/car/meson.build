foreach name : ['car', 'impacts']
  test_programs += {'car/' + name: {'sources': files(name + '.c'), 'dependencies': [field]}}
endforeach
