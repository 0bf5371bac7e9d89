<abi-corpus version='2.1'>
  <elf-variable-symbols>
    <elf-symbol name='to_zefill_adapter_refuse' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_advance_counter' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_advance_counters' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_close' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_count_dirty_padding' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_dtype_bits' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_dtype_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_encode' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_encode_int' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_encode_uint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_export_cache' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_padding' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_random' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_random_host' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_random_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_random_shard' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_random_tensor' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_slices' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_slices_batch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_tails' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_fill_tensor' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_get_device_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_get_module_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_init_batch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_last_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_block' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_bytes_below' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_check' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_from_tag' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_has_padding' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_locate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_padding_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_view' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_layout_with_border' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_zero_out' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_zero_out_batch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_zero_out_mode' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_zero_pad' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_zefill_zero_pad_batch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='probe.c' language='LANG_C99'>
    <type-decl name='bool' size-in-bits='8' id='type-id-1'/>
    <type-decl name='char' size-in-bits='8' id='type-id-2'/>
    <array-type-def dimensions='1' type-id='type-id-2' size-in-bits='2048' id='type-id-3'>
      <subrange length='256' type-id='type-id-4' id='type-id-5'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='type-id-6'/>
    <enum-decl name='ze_result_t' naming-typedef-id='type-id-7' id='type-id-8'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='ZE_RESULT_SUCCESS' value='0'/>
    </enum-decl>
    <enum-decl name='zefill_binary_t' naming-typedef-id='type-id-10' id='type-id-11'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='ZEFILL_BINARY_NONE' value='0'/>
      <enumerator name='ZEFILL_BINARY_NATIVE' value='1'/>
      <enumerator name='ZEFILL_BINARY_CACHE' value='2'/>
      <enumerator name='ZEFILL_BINARY_SPIRV' value='3'/>
    </enum-decl>
    <enum-decl name='zefill_distribution_t' naming-typedef-id='type-id-12' id='type-id-13'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='ZEFILL_DEFAULT' value='0'/>
      <enumerator name='ZEFILL_BITS' value='1'/>
      <enumerator name='ZEFILL_FINITE' value='2'/>
      <enumerator name='ZEFILL_UNIFORM' value='3'/>
      <enumerator name='ZEFILL_NORMAL' value='4'/>
      <enumerator name='ZEFILL_INTEGERS' value='5'/>
      <enumerator name='ZEFILL_BERNOULLI' value='6'/>
      <enumerator name='ZEFILL_UNIFORM_FLOOR' value='7'/>
      <enumerator name='ZEFILL_TRUNCATED_NORMAL' value='8'/>
      <enumerator name='ZEFILL_EXPONENTIAL' value='9'/>
    </enum-decl>
    <enum-decl name='zefill_dtype_t' naming-typedef-id='type-id-14' id='type-id-15'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='ZEFILL_F64' value='1'/>
      <enumerator name='ZEFILL_F32' value='2'/>
      <enumerator name='ZEFILL_TF32' value='3'/>
      <enumerator name='ZEFILL_F16' value='4'/>
      <enumerator name='ZEFILL_BF16' value='5'/>
      <enumerator name='ZEFILL_F8_E5M2' value='6'/>
      <enumerator name='ZEFILL_F8_E4M3' value='7'/>
      <enumerator name='ZEFILL_E8M0' value='8'/>
      <enumerator name='ZEFILL_F4_E2M1' value='9'/>
      <enumerator name='ZEFILL_S64' value='10'/>
      <enumerator name='ZEFILL_S32' value='11'/>
      <enumerator name='ZEFILL_S8' value='12'/>
      <enumerator name='ZEFILL_U8' value='13'/>
      <enumerator name='ZEFILL_S4' value='14'/>
      <enumerator name='ZEFILL_U4' value='15'/>
      <enumerator name='ZEFILL_BOOL' value='16'/>
      <enumerator name='ZEFILL_S16' value='17'/>
      <enumerator name='ZEFILL_U16' value='18'/>
      <enumerator name='ZEFILL_U32' value='19'/>
      <enumerator name='ZEFILL_U64' value='20'/>
    </enum-decl>
    <enum-decl name='zefill_stores_t' naming-typedef-id='type-id-16' id='type-id-17'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='ZEFILL_STORES_AUTO' value='0'/>
      <enumerator name='ZEFILL_STORES_VECTOR' value='1'/>
      <enumerator name='ZEFILL_STORES_BLOCK' value='2'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-18'/>
    <array-type-def dimensions='1' type-id='type-id-19' size-in-bits='768' id='type-id-20'>
      <subrange length='12' type-id='type-id-4' id='type-id-21'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-18' size-in-bits='384' id='type-id-22'>
      <subrange length='12' type-id='type-id-4' id='type-id-21'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='type-id-23'/>
    <class-decl name='zefill_buffer_t' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-24' visibility='default' id='type-id-25'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='ptr' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='type-id-27' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_device_info_t' size-in-bits='2816' is-struct='yes' naming-typedef-id='type-id-28' visibility='default' id='type-id-29'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='compute_units' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='dpas_width' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='simd_widths' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='max_registers' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stores' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='module_count' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cache_used' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='cache_reason' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2272'>
        <var-decl name='cache_outdated' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='reserved' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_init_t' size-in-bits='640' is-struct='yes' naming-typedef-id='type-id-32' visibility='default' id='type-id-33'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='ptr' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='layout' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='random' type-id='type-id-35' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='value' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='whole_dims' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='origin' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='own_stream' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='reserved' type-id='type-id-37' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_launch_t' size-in-bits='704' is-struct='yes' naming-typedef-id='type-id-38' visibility='default' id='type-id-39'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='module' type-id='type-id-40' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kernel_name' type-id='type-id-41' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='group_size' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='group_count' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='pointer_count' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='pointers' type-id='type-id-42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='args' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='args_bytes' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='follows_earlier' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='reserved' type-id='type-id-37' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_layout_t' size-in-bits='5696' is-struct='yes' naming-typedef-id='type-id-43' visibility='default' id='type-id-44'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dtype' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='ndims' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dims' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='padded_dims' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='strides' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='offset0' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='inner_nblks' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='inner_blks' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='inner_idxs' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='padded_offsets' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4416'>
        <var-decl name='block_offsets' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5184'>
        <var-decl name='reserved' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_mode_t' size-in-bits='256' is-struct='yes' naming-typedef-id='type-id-45' visibility='default' id='type-id-46'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='simd_width' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='registers' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dpas' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='type-id-47' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_module_info_t' size-in-bits='2432' is-struct='yes' naming-typedef-id='type-id-48' visibility='default' id='type-id-49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-41' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='operations' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='binary' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reason' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='reserved' type-id='type-id-50' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_options_t' size-in-bits='832' is-struct='yes' naming-typedef-id='type-id-51' visibility='default' id='type-id-52'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='preload' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='never_compile' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stores' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cache' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cache_bytes' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='driver' type-id='type-id-53' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='launcher' type-id='type-id-54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='launcher_state' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reserved' type-id='type-id-55' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_random_t' size-in-bits='1024' is-struct='yes' naming-typedef-id='type-id-56' visibility='default' id='type-id-57'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='distribution' type-id='type-id-12' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='type-id-58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='subsequence' type-id='type-id-58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='offset' type-id='type-id-58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='low' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='high' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='mean' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='stddev' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='min' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='max' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='probability' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='counter' type-id='type-id-59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='draw_bits' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='reserved' type-id='type-id-37' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_rows_t' size-in-bits='640' is-struct='yes' naming-typedef-id='type-id-60' visibility='default' id='type-id-61'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pitch' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='seeds' type-id='type-id-59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='offsets' type-id='type-id-59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='steps' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='step_type' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='reserved' type-id='type-id-37' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_slices_t' size-in-bits='448' is-struct='yes' naming-typedef-id='type-id-62' visibility='default' id='type-id-63'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dim' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='id_type' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ids' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='type-id-50' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_tails_t' size-in-bits='384' is-struct='yes' naming-typedef-id='type-id-64' visibility='default' id='type-id-65'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dim' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='length_type' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='lengths' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reserved' type-id='type-id-50' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='zefill_tensor_t' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-66' visibility='default' id='type-id-67'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='ptr' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='layout' type-id='type-id-34' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='type-id-23' id='type-id-68'/>
    <typedef-decl name='__uint32_t' type-id='type-id-69' id='type-id-70'/>
    <typedef-decl name='__uint64_t' type-id='type-id-4' id='type-id-71'/>
    <typedef-decl name='int64_t' type-id='type-id-68' id='type-id-19'/>
    <typedef-decl name='size_t' type-id='type-id-4' id='type-id-27'/>
    <typedef-decl name='uint32_t' type-id='type-id-70' id='type-id-30'/>
    <typedef-decl name='uint64_t' type-id='type-id-71' id='type-id-58'/>
    <typedef-decl name='ze_command_list_handle_t' type-id='type-id-72' id='type-id-73'/>
    <typedef-decl name='ze_context_handle_t' type-id='type-id-74' id='type-id-75'/>
    <typedef-decl name='ze_device_handle_t' type-id='type-id-76' id='type-id-77'/>
    <typedef-decl name='ze_driver_handle_t' type-id='type-id-78' id='type-id-53'/>
    <typedef-decl name='ze_event_handle_t' type-id='type-id-79' id='type-id-80'/>
    <typedef-decl name='ze_module_handle_t' type-id='type-id-81' id='type-id-40'/>
    <typedef-decl name='ze_result_t' type-id='type-id-8' id='type-id-7'/>
    <typedef-decl name='zefill_binary_t' type-id='type-id-11' id='type-id-10'/>
    <typedef-decl name='zefill_buffer_t' type-id='type-id-25' id='type-id-24'/>
    <typedef-decl name='zefill_device_info_t' type-id='type-id-29' id='type-id-28'/>
    <typedef-decl name='zefill_distribution_t' type-id='type-id-13' id='type-id-12'/>
    <typedef-decl name='zefill_dtype_t' type-id='type-id-15' id='type-id-14'/>
    <typedef-decl name='zefill_handle_t' type-id='type-id-82' id='type-id-83'/>
    <typedef-decl name='zefill_init_t' type-id='type-id-33' id='type-id-32'/>
    <typedef-decl name='zefill_launch_t' type-id='type-id-39' id='type-id-38'/>
    <typedef-decl name='zefill_launcher_t' type-id='type-id-84' id='type-id-54'/>
    <typedef-decl name='zefill_layout_t' type-id='type-id-44' id='type-id-43'/>
    <typedef-decl name='zefill_mode_t' type-id='type-id-46' id='type-id-45'/>
    <typedef-decl name='zefill_module_info_t' type-id='type-id-49' id='type-id-48'/>
    <typedef-decl name='zefill_options_t' type-id='type-id-52' id='type-id-51'/>
    <typedef-decl name='zefill_random_t' type-id='type-id-57' id='type-id-56'/>
    <typedef-decl name='zefill_rows_t' type-id='type-id-61' id='type-id-60'/>
    <typedef-decl name='zefill_slices_t' type-id='type-id-63' id='type-id-62'/>
    <typedef-decl name='zefill_stores_t' type-id='type-id-17' id='type-id-16'/>
    <typedef-decl name='zefill_tails_t' type-id='type-id-65' id='type-id-64'/>
    <typedef-decl name='zefill_tensor_t' type-id='type-id-67' id='type-id-66'/>
    <array-type-def dimensions='1' type-id='type-id-30' size-in-bits='160' id='type-id-47'>
      <subrange length='5' type-id='type-id-4' id='type-id-85'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-30' size-in-bits='224' id='type-id-37'>
      <subrange length='7' type-id='type-id-4' id='type-id-86'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-58' size-in-bits='256' id='type-id-50'>
      <subrange length='4' type-id='type-id-4' id='type-id-87'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-58' size-in-bits='384' id='type-id-55'>
      <subrange length='6' type-id='type-id-4' id='type-id-88'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-58' size-in-bits='512' id='type-id-31'>
      <subrange length='8' type-id='type-id-4' id='type-id-89'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-9'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-69'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-4'/>
    <pointer-type-def type-id='type-id-90' size-in-bits='64' id='type-id-72'/>
    <pointer-type-def type-id='type-id-91' size-in-bits='64' id='type-id-74'/>
    <pointer-type-def type-id='type-id-92' size-in-bits='64' id='type-id-76'/>
    <pointer-type-def type-id='type-id-93' size-in-bits='64' id='type-id-78'/>
    <pointer-type-def type-id='type-id-94' size-in-bits='64' id='type-id-79'/>
    <pointer-type-def type-id='type-id-95' size-in-bits='64' id='type-id-81'/>
    <pointer-type-def type-id='type-id-96' size-in-bits='64' id='type-id-97'/>
    <qualified-type-def type-id='type-id-2' const='yes' id='type-id-98'/>
    <pointer-type-def type-id='type-id-98' size-in-bits='64' id='type-id-41'/>
    <pointer-type-def type-id='type-id-99' size-in-bits='64' id='type-id-100'/>
    <pointer-type-def type-id='type-id-101' size-in-bits='64' id='type-id-102'/>
    <qualified-type-def type-id='type-id-19' const='yes' id='type-id-103'/>
    <pointer-type-def type-id='type-id-103' size-in-bits='64' id='type-id-36'/>
    <qualified-type-def type-id='type-id-58' const='yes' id='type-id-104'/>
    <pointer-type-def type-id='type-id-104' size-in-bits='64' id='type-id-59'/>
    <qualified-type-def type-id='type-id-24' const='yes' id='type-id-105'/>
    <pointer-type-def type-id='type-id-105' size-in-bits='64' id='type-id-106'/>
    <qualified-type-def type-id='type-id-32' const='yes' id='type-id-107'/>
    <pointer-type-def type-id='type-id-107' size-in-bits='64' id='type-id-108'/>
    <qualified-type-def type-id='type-id-38' const='yes' id='type-id-109'/>
    <pointer-type-def type-id='type-id-109' size-in-bits='64' id='type-id-110'/>
    <qualified-type-def type-id='type-id-43' const='yes' id='type-id-111'/>
    <pointer-type-def type-id='type-id-111' size-in-bits='64' id='type-id-34'/>
    <qualified-type-def type-id='type-id-45' const='yes' id='type-id-112'/>
    <pointer-type-def type-id='type-id-112' size-in-bits='64' id='type-id-113'/>
    <qualified-type-def type-id='type-id-51' const='yes' id='type-id-114'/>
    <pointer-type-def type-id='type-id-114' size-in-bits='64' id='type-id-115'/>
    <qualified-type-def type-id='type-id-56' const='yes' id='type-id-116'/>
    <pointer-type-def type-id='type-id-116' size-in-bits='64' id='type-id-35'/>
    <qualified-type-def type-id='type-id-60' const='yes' id='type-id-117'/>
    <pointer-type-def type-id='type-id-117' size-in-bits='64' id='type-id-118'/>
    <qualified-type-def type-id='type-id-62' const='yes' id='type-id-119'/>
    <pointer-type-def type-id='type-id-119' size-in-bits='64' id='type-id-120'/>
    <qualified-type-def type-id='type-id-64' const='yes' id='type-id-121'/>
    <pointer-type-def type-id='type-id-121' size-in-bits='64' id='type-id-122'/>
    <qualified-type-def type-id='type-id-66' const='yes' id='type-id-123'/>
    <pointer-type-def type-id='type-id-123' size-in-bits='64' id='type-id-124'/>
    <pointer-type-def type-id='type-id-125' size-in-bits='64' id='type-id-126'/>
    <pointer-type-def type-id='type-id-19' size-in-bits='64' id='type-id-127'/>
    <pointer-type-def type-id='type-id-27' size-in-bits='64' id='type-id-128'/>
    <pointer-type-def type-id='type-id-129' size-in-bits='64' id='type-id-130'/>
    <pointer-type-def type-id='type-id-131' size-in-bits='64' id='type-id-132'/>
    <pointer-type-def type-id='type-id-133' size-in-bits='64' id='type-id-134'/>
    <pointer-type-def type-id='type-id-135' size-in-bits='64' id='type-id-136'/>
    <pointer-type-def type-id='type-id-137' size-in-bits='64' id='type-id-138'/>
    <pointer-type-def type-id='type-id-139' size-in-bits='64' id='type-id-140'/>
    <pointer-type-def type-id='type-id-141' size-in-bits='64' id='type-id-142'/>
    <pointer-type-def type-id='type-id-143' size-in-bits='64' id='type-id-144'/>
    <pointer-type-def type-id='type-id-145' size-in-bits='64' id='type-id-146'/>
    <pointer-type-def type-id='type-id-147' size-in-bits='64' id='type-id-148'/>
    <pointer-type-def type-id='type-id-149' size-in-bits='64' id='type-id-150'/>
    <pointer-type-def type-id='type-id-151' size-in-bits='64' id='type-id-152'/>
    <pointer-type-def type-id='type-id-153' size-in-bits='64' id='type-id-154'/>
    <pointer-type-def type-id='type-id-155' size-in-bits='64' id='type-id-156'/>
    <pointer-type-def type-id='type-id-157' size-in-bits='64' id='type-id-158'/>
    <pointer-type-def type-id='type-id-159' size-in-bits='64' id='type-id-160'/>
    <pointer-type-def type-id='type-id-161' size-in-bits='64' id='type-id-162'/>
    <pointer-type-def type-id='type-id-163' size-in-bits='64' id='type-id-164'/>
    <pointer-type-def type-id='type-id-165' size-in-bits='64' id='type-id-166'/>
    <pointer-type-def type-id='type-id-167' size-in-bits='64' id='type-id-168'/>
    <pointer-type-def type-id='type-id-169' size-in-bits='64' id='type-id-170'/>
    <pointer-type-def type-id='type-id-171' size-in-bits='64' id='type-id-172'/>
    <pointer-type-def type-id='type-id-173' size-in-bits='64' id='type-id-174'/>
    <pointer-type-def type-id='type-id-175' size-in-bits='64' id='type-id-176'/>
    <pointer-type-def type-id='type-id-177' size-in-bits='64' id='type-id-178'/>
    <pointer-type-def type-id='type-id-179' size-in-bits='64' id='type-id-180'/>
    <pointer-type-def type-id='type-id-181' size-in-bits='64' id='type-id-182'/>
    <pointer-type-def type-id='type-id-183' size-in-bits='64' id='type-id-84'/>
    <pointer-type-def type-id='type-id-184' size-in-bits='64' id='type-id-185'/>
    <pointer-type-def type-id='type-id-186' size-in-bits='64' id='type-id-187'/>
    <pointer-type-def type-id='type-id-188' size-in-bits='64' id='type-id-189'/>
    <pointer-type-def type-id='type-id-190' size-in-bits='64' id='type-id-191'/>
    <pointer-type-def type-id='type-id-192' size-in-bits='64' id='type-id-193'/>
    <pointer-type-def type-id='type-id-194' size-in-bits='64' id='type-id-195'/>
    <pointer-type-def type-id='type-id-196' size-in-bits='64' id='type-id-197'/>
    <pointer-type-def type-id='type-id-58' size-in-bits='64' id='type-id-198'/>
    <pointer-type-def type-id='type-id-199' size-in-bits='64' id='type-id-200'/>
    <pointer-type-def type-id='type-id-201' size-in-bits='64' id='type-id-26'/>
    <qualified-type-def type-id='type-id-26' const='yes' id='type-id-202'/>
    <pointer-type-def type-id='type-id-202' size-in-bits='64' id='type-id-42'/>
    <pointer-type-def type-id='type-id-80' size-in-bits='64' id='type-id-203'/>
    <pointer-type-def type-id='type-id-28' size-in-bits='64' id='type-id-204'/>
    <pointer-type-def type-id='type-id-205' size-in-bits='64' id='type-id-82'/>
    <pointer-type-def type-id='type-id-83' size-in-bits='64' id='type-id-206'/>
    <pointer-type-def type-id='type-id-43' size-in-bits='64' id='type-id-207'/>
    <pointer-type-def type-id='type-id-48' size-in-bits='64' id='type-id-208'/>
    <class-decl name='_ze_command_list_handle_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-90'/>
    <class-decl name='_ze_context_handle_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-91'/>
    <class-decl name='_ze_device_handle_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-92'/>
    <class-decl name='_ze_driver_handle_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-93'/>
    <class-decl name='_ze_event_handle_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-94'/>
    <class-decl name='_ze_module_handle_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-95'/>
    <class-decl name='zefill_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-205'/>
    <type-decl name='variadic parameter type' id='type-id-209'/>
    <type-decl name='void' id='type-id-201'/>
    <var-decl name='to_zefill_adapter_refuse' type-id='type-id-134' mangled-name='to_zefill_adapter_refuse' visibility='default' elf-symbol-id='to_zefill_adapter_refuse'/>
    <var-decl name='to_zefill_advance_counter' type-id='type-id-154' mangled-name='to_zefill_advance_counter' visibility='default' elf-symbol-id='to_zefill_advance_counter'/>
    <var-decl name='to_zefill_advance_counters' type-id='type-id-152' mangled-name='to_zefill_advance_counters' visibility='default' elf-symbol-id='to_zefill_advance_counters'/>
    <var-decl name='to_zefill_close' type-id='type-id-200' mangled-name='to_zefill_close' visibility='default' elf-symbol-id='to_zefill_close'/>
    <var-decl name='to_zefill_count_dirty_padding' type-id='type-id-166' mangled-name='to_zefill_count_dirty_padding' visibility='default' elf-symbol-id='to_zefill_count_dirty_padding'/>
    <var-decl name='to_zefill_dtype_bits' type-id='type-id-126' mangled-name='to_zefill_dtype_bits' visibility='default' elf-symbol-id='to_zefill_dtype_bits'/>
    <var-decl name='to_zefill_dtype_name' type-id='type-id-102' mangled-name='to_zefill_dtype_name' visibility='default' elf-symbol-id='to_zefill_dtype_name'/>
    <var-decl name='to_zefill_encode' type-id='type-id-185' mangled-name='to_zefill_encode' visibility='default' elf-symbol-id='to_zefill_encode'/>
    <var-decl name='to_zefill_encode_int' type-id='type-id-187' mangled-name='to_zefill_encode_int' visibility='default' elf-symbol-id='to_zefill_encode_int'/>
    <var-decl name='to_zefill_encode_uint' type-id='type-id-191' mangled-name='to_zefill_encode_uint' visibility='default' elf-symbol-id='to_zefill_encode_uint'/>
    <var-decl name='to_zefill_export_cache' type-id='type-id-180' mangled-name='to_zefill_export_cache' visibility='default' elf-symbol-id='to_zefill_export_cache'/>
    <var-decl name='to_zefill_fill' type-id='type-id-174' mangled-name='to_zefill_fill' visibility='default' elf-symbol-id='to_zefill_fill'/>
    <var-decl name='to_zefill_fill_padding' type-id='type-id-168' mangled-name='to_zefill_fill_padding' visibility='default' elf-symbol-id='to_zefill_fill_padding'/>
    <var-decl name='to_zefill_fill_random' type-id='type-id-178' mangled-name='to_zefill_fill_random' visibility='default' elf-symbol-id='to_zefill_fill_random'/>
    <var-decl name='to_zefill_fill_random_host' type-id='type-id-189' mangled-name='to_zefill_fill_random_host' visibility='default' elf-symbol-id='to_zefill_fill_random_host'/>
    <var-decl name='to_zefill_fill_random_rows' type-id='type-id-176' mangled-name='to_zefill_fill_random_rows' visibility='default' elf-symbol-id='to_zefill_fill_random_rows'/>
    <var-decl name='to_zefill_fill_random_shard' type-id='type-id-156' mangled-name='to_zefill_fill_random_shard' visibility='default' elf-symbol-id='to_zefill_fill_random_shard'/>
    <var-decl name='to_zefill_fill_random_tensor' type-id='type-id-158' mangled-name='to_zefill_fill_random_tensor' visibility='default' elf-symbol-id='to_zefill_fill_random_tensor'/>
    <var-decl name='to_zefill_fill_slices' type-id='type-id-162' mangled-name='to_zefill_fill_slices' visibility='default' elf-symbol-id='to_zefill_fill_slices'/>
    <var-decl name='to_zefill_fill_slices_batch' type-id='type-id-148' mangled-name='to_zefill_fill_slices_batch' visibility='default' elf-symbol-id='to_zefill_fill_slices_batch'/>
    <var-decl name='to_zefill_fill_tails' type-id='type-id-160' mangled-name='to_zefill_fill_tails' visibility='default' elf-symbol-id='to_zefill_fill_tails'/>
    <var-decl name='to_zefill_fill_tensor' type-id='type-id-168' mangled-name='to_zefill_fill_tensor' visibility='default' elf-symbol-id='to_zefill_fill_tensor'/>
    <var-decl name='to_zefill_get_device_info' type-id='type-id-182' mangled-name='to_zefill_get_device_info' visibility='default' elf-symbol-id='to_zefill_get_device_info'/>
    <var-decl name='to_zefill_get_module_info' type-id='type-id-142' mangled-name='to_zefill_get_module_info' visibility='default' elf-symbol-id='to_zefill_get_module_info'/>
    <var-decl name='to_zefill_init_batch' type-id='type-id-146' mangled-name='to_zefill_init_batch' visibility='default' elf-symbol-id='to_zefill_init_batch'/>
    <var-decl name='to_zefill_last_error' type-id='type-id-100' mangled-name='to_zefill_last_error' visibility='default' elf-symbol-id='to_zefill_last_error'/>
    <var-decl name='to_zefill_layout_block' type-id='type-id-130' mangled-name='to_zefill_layout_block' visibility='default' elf-symbol-id='to_zefill_layout_block'/>
    <var-decl name='to_zefill_layout_bytes' type-id='type-id-132' mangled-name='to_zefill_layout_bytes' visibility='default' elf-symbol-id='to_zefill_layout_bytes'/>
    <var-decl name='to_zefill_layout_bytes_below' type-id='type-id-132' mangled-name='to_zefill_layout_bytes_below' visibility='default' elf-symbol-id='to_zefill_layout_bytes_below'/>
    <var-decl name='to_zefill_layout_check' type-id='type-id-138' mangled-name='to_zefill_layout_check' visibility='default' elf-symbol-id='to_zefill_layout_check'/>
    <var-decl name='to_zefill_layout_from_tag' type-id='type-id-195' mangled-name='to_zefill_layout_from_tag' visibility='default' elf-symbol-id='to_zefill_layout_from_tag'/>
    <var-decl name='to_zefill_layout_has_padding' type-id='type-id-97' mangled-name='to_zefill_layout_has_padding' visibility='default' elf-symbol-id='to_zefill_layout_has_padding'/>
    <var-decl name='to_zefill_layout_locate' type-id='type-id-136' mangled-name='to_zefill_layout_locate' visibility='default' elf-symbol-id='to_zefill_layout_locate'/>
    <var-decl name='to_zefill_layout_padding_bytes' type-id='type-id-132' mangled-name='to_zefill_layout_padding_bytes' visibility='default' elf-symbol-id='to_zefill_layout_padding_bytes'/>
    <var-decl name='to_zefill_layout_view' type-id='type-id-193' mangled-name='to_zefill_layout_view' visibility='default' elf-symbol-id='to_zefill_layout_view'/>
    <var-decl name='to_zefill_layout_with_border' type-id='type-id-197' mangled-name='to_zefill_layout_with_border' visibility='default' elf-symbol-id='to_zefill_layout_with_border'/>
    <var-decl name='to_zefill_open' type-id='type-id-140' mangled-name='to_zefill_open' visibility='default' elf-symbol-id='to_zefill_open'/>
    <var-decl name='to_zefill_version' type-id='type-id-100' mangled-name='to_zefill_version' visibility='default' elf-symbol-id='to_zefill_version'/>
    <var-decl name='to_zefill_zero_out' type-id='type-id-172' mangled-name='to_zefill_zero_out' visibility='default' elf-symbol-id='to_zefill_zero_out'/>
    <var-decl name='to_zefill_zero_out_batch' type-id='type-id-144' mangled-name='to_zefill_zero_out_batch' visibility='default' elf-symbol-id='to_zefill_zero_out_batch'/>
    <var-decl name='to_zefill_zero_out_mode' type-id='type-id-170' mangled-name='to_zefill_zero_out_mode' visibility='default' elf-symbol-id='to_zefill_zero_out_mode'/>
    <var-decl name='to_zefill_zero_pad' type-id='type-id-164' mangled-name='to_zefill_zero_pad' visibility='default' elf-symbol-id='to_zefill_zero_pad'/>
    <var-decl name='to_zefill_zero_pad_batch' type-id='type-id-150' mangled-name='to_zefill_zero_pad_batch' visibility='default' elf-symbol-id='to_zefill_zero_pad_batch'/>
    <function-type size-in-bits='64' id='type-id-96'>
      <parameter type-id='type-id-34'/>
      <return type-id='type-id-1'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-99'>
      <return type-id='type-id-41'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-101'>
      <parameter type-id='type-id-14'/>
      <return type-id='type-id-41'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-139'>
      <parameter type-id='type-id-75'/>
      <parameter type-id='type-id-77'/>
      <parameter type-id='type-id-115'/>
      <parameter type-id='type-id-206'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-133'>
      <parameter type-id='type-id-41'/>
      <parameter is-variadic='yes'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-135'>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-19'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-137'>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-27'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-183'>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-110'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-184'>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-6'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-186'>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-19'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-190'>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-58'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-188'>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-35'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-143'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-106'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-145'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-108'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-149'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-124'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-147'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-124'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-120'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-153'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-198'/>
      <parameter type-id='type-id-58'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-151'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-198'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-58'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-163'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-155'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-35'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-157'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-35'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-159'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-120'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-161'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-120'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-165'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-198'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-167'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-175'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-118'/>
      <parameter type-id='type-id-35'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-177'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-35'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-171'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-169'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-113'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-173'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-203'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-179'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-53'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-128'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-141'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-30'/>
      <parameter type-id='type-id-208'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-181'>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-204'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-192'>
      <parameter type-id='type-id-207'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-194'>
      <parameter type-id='type-id-207'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-18'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-41'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-196'>
      <parameter type-id='type-id-207'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-18'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-41'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-7'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-129'>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-18'/>
      <return type-id='type-id-19'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-125'>
      <parameter type-id='type-id-14'/>
      <return type-id='type-id-18'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-131'>
      <parameter type-id='type-id-34'/>
      <return type-id='type-id-27'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-199'>
      <parameter type-id='type-id-83'/>
      <return type-id='type-id-201'/>
    </function-type>
  </abi-instr>
</abi-corpus>
