project('client', 'c')
executable('client', 'client.c', dependencies: dependency('zefill'))
