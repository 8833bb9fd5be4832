foreach name : ['car', 'impacts', 'long_road']
  test_programs += {'car/' + name: {'sources': files(name + '.c'), 'dependencies': [field]}}
endforeach
