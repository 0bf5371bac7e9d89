# Programs include these as <level_zero/ze_api.h>.
foreach api : ['ze', 'zes', 'zet']
  foreach header : [f'@api@_api.h', f'@api@_ddi.h']
    configure_file(input: '../include' / header, output: header, copy: true,
      install_dir: get_option('includedir') / 'level_zero')
  endforeach
endforeach
