package libc

import (
	"regexp"
	"strings"
	"sync"

	"bicorn/frontend/internal/c/ctype"
)

// GCC answers for gcc on a target.
type GCC struct{ Target *ctype.Target }

// set returns the words of a list, in which a{b,c} stands for ab and ac.
func set(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for work := strings.Fields(list); len(work) > 0; work = work[1:] {
			before, rest, braced := strings.Cut(work[0], "{")
			if !braced {
				words[before] = true
				continue
			}
			choices, after, _ := strings.Cut(rest, "}")
			for choice := range strings.SplitSeq(choices, ",") {
				work = append(work, before+choice+after)
			}
		}
		return words
	})
}

// libraryBuiltins are built in both under their names and after __builtin_.
var libraryBuiltins = set(`abort exit _exit _Exit {,l,ll,imax}abs alloca malloc calloc realloc free aligned_alloc posix_memalign
	mem{chr,cmp,cpy,move,pcpy,set} b{cmp,copy,zero} {,r}index st{p,pn}cpy str{,n}{cat,cmp,cpy,dup,len,casecmp} str{chr,rchr,cspn,spn,pbrk,str,ftime}
	ffs{,l,ll} {,v}{,f,s,sn}printf {,v}{,f,s}scanf {putchar,putc,fputc,fputs,fwrite}{,_unlocked} puts fork exec{l,lp,le,v,vp,ve}
	is{,w}{alnum,alpha,blank,cntrl,digit,graph,lower,print,punct,space,upper,xdigit} to{,w}{lower,upper} {is,to}ascii
	{,c}{,a}{cos,sin,tan}{,h}{,f,l} c{abs,arg,exp,imag,log,onj,pow,proj,real,sqrt}{,f,l} {isinf,isnan,finite,signbit}{,f,l}
	{atan2,cbrt,ceil,copysign,drem,erf,erfc,exp,exp10,exp2,expm1,fabs,fdim,floor,fma,fmax,fmin,fmod,frexp,gamma,hypot,ilogb,j0,j1,jn,y0,y1,yn}{,f,l}
	{ldexp,lgamma,log,log10,log1p,log2,logb,modf,nan,nearbyint,nextafter,nexttoward,pow,remainder,remquo,scalb,scalbln,scalbn}{,f,l}
	{significand,sincos,sqrt,tgamma,trunc,roundeven}{,f,l} {,l,ll}{rint,round}{,f,l}
	fe{clearexcept,getenv,getexceptflag,getround,holdexcept,raiseexcept,setenv,setexceptflag,setround,testexcept,updateenv}`)

var ownBuiltins = set(`__builtin_{expect,expect_with_probability,trap,unreachable,prefetch,assume_aligned,constant_p,choose_expr,offsetof}
	__builtin_{types_compatible_p,classify_type,has_attribute,convertvector,shuffle,shufflevector,clear_padding,speculation_safe_value,assoc_barrier}
	__builtin_{return,frame}_address __builtin_{extract,frob}_return_addr __builtin_alloca_with_align{,_and_max} __builtin_{,dynamic_}object_size
	__builtin_va_{start,end,copy,arg_pack,arg_pack_len} __builtin_{FILE,FUNCTION,LINE,setjmp,longjmp,apply,apply_args,return,__clear_cache}
	__builtin_{clz,ctz,popcount,parity,clrsb}{,l,ll,imax} __builtin_bswap{16,32,64,128} __builtin_{add,sub,mul}_overflow{,_p}
	__builtin_{s,u}{add,sub,mul}{,l,ll}_overflow __builtin_{inf,huge_val,nans,powi}{,f,l} __builtin_{inf,huge_val,nan,nans,fabs,copysign}f{32,64,128,32x,64x}
	__builtin_is{finite,normal,inf_sign,greater,greaterequal,less,lessequal,lessgreater,unordered} __builtin_fpclassify __builtin_cpu_{init,is,supports}
	__builtin___{memcpy,memmove,mempcpy,memset,strcpy,stpcpy,strcat,strncpy,stpncpy,strncat}_chk __builtin___{,v}{,f,s,sn}printf_chk
	__atomic_{load,store,exchange,compare_exchange}{,_n} __atomic_fetch_{add,sub,and,or,xor,nand} __atomic_{add,sub,and,or,xor,nand}_fetch
	__atomic_{test_and_set,clear,thread_fence,signal_fence,always_lock_free,is_lock_free} __sync_{bool,val}_compare_and_swap
	__sync_fetch_and_{add,sub,and,or,xor,nand} __sync_{add,sub,and,or,xor,nand}_and_fetch __sync_{synchronize,lock_test_and_set,lock_release}`)

// Builtin is __has_builtin, but for the instructions of one processor.
func (g GCC) Builtin(name string) bool {
	if name == "__builtin_bswap128" {
		return g.Target.Has(ctype.Int128)
	}
	return libraryBuiltins()[strings.TrimPrefix(name, "__builtin_")] || ownBuiltins()[name]
}

var attributes = set(`access alias aligned alloc_align alloc_size always_inline artificial assume_aligned cleanup cold common const constructor copy
	deprecated designated_init destructor error externally_visible fallthrough flatten format format_arg gnu_inline hot ifunc leaf malloc may_alias mode
	no_{address_safety_analysis,icf,instrument_function,profile_instrument_function,reorder,split_stack,stack_limit,stack_protector}
	no_sanitize{,_address,_coverage,_thread,_undefined} no{clone,common,init,inline,ipa,nnull,nstring,plt,return,throw,cf_check} optimize packed
	patchable_function_entry persistent pure retain returns_{nonnull,twice} scalar_storage_order section sentinel simd stack_protect symver
	tainted_args target target_clones tls_model transparent_union unavailable uninitialized unused used vector_size visibility volatile
	warn_{if_not_aligned,unused,unused_result} warning weak weakref zero_call_used_regs signed_bool_precision
	cdecl fastcall stdcall thiscall regparm sseregparm ms_abi sysv_abi ms_struct gcc_struct ms_hook_prologue naked interrupt force_align_arg_pointer
	no_caller_saved_registers indirect_{branch,return} function_return cf_check fentry_{name,section} callee_pop_aggregate_return nodirect_extern_access`)

// Attribute is __has_attribute, or __has_c_attribute for standard.
func (GCC) Attribute(name string, standard bool) int {
	bare := func(word string) string {
		if inner, ok := strings.CutPrefix(word, "__"); ok && strings.HasSuffix(inner, "__") {
			return strings.TrimSuffix(inner, "__")
		}
		return word
	}
	if scope, own, scoped := strings.Cut(name, "::"); scoped && bare(scope) == "gnu" {
		name, standard = own, false
	} else if date := map[string]int{"deprecated": 201904, "fallthrough": 201904, "maybe_unused": 201904, "nodiscard": 202003}[bare(name)]; date > 0 {
		return date
	}
	if !standard && attributes()[bare(name)] {
		return 1
	}
	return 0
}

// omitted has the macros that tell of what we do not model: vector instructions, the code model and decimal floats.
var omitted = regexp.MustCompile(`^__(DEC(32|64|128)_\w+__|DEC_EVAL_METHOD__|DECIMAL_BID_FORMAT__|FLT(16|32|64|128)X?_\w+__|` +
	`(MMX|MMX_WITH_SSE|SSE2?|SSE2?_MATH|FXSR|LAHF_SAHF|PIC|PIE|pic|pie|GCC_ASM_FLAG_OUTPUTS|code_model_small|code_model_32)__|` +
	`SEG_[FG]S|ATOMIC_HLE_\w+|GCC_HAVE_DWARF2_CFI_ASM|GCC_(CON|DE)STRUCTIVE_SIZE|GXX_ABI_VERSION|HAVE_SPECULATION_SAFE_VALUE|PRAGMA_REDEFINE_EXTNAME)$`)

// Omits reports whether gcc may have a macro or a <header> that we lack. Of headers, it has whatever is installed.
func (GCC) Omits(name string) bool {
	return strings.HasPrefix(name, "<") || strings.HasPrefix(name, "__") && omitted.MatchString(name)
}

// UnsignedChar reports whether plain char is.
func (g GCC) UnsignedChar() bool { return g.Target.UnsignedChar }
