subdir('platform')
subdir('ini')
subdir('lib')
subdir('inline')
subdir('python')
if not is_wheel
  subdir('record')
  subdir('cmake')
  subdir('cli')
  subdir('examples')
endif
