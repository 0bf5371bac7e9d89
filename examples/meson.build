if features['examples'].allowed()
  subdir('int8_matmul')
endif
