//go:build !noasm

#include "textflag.h"

#define to DI
#define from SI
#define base DX
#define list R8
#define count R9
#define stride R10
#define left CX
#define i BX
#define row AX

#define ADVANCE(bytes) ADDQ $bytes, to; ADDQ $bytes, from; ADDQ $bytes, base; SUBQ $bytes, left

// The same additions as sumRowsPlain, in the same order, with 64 and then 16 sums at a time in registers.
TEXT ·sumRowsAVX2(SB), NOSPLIT, $0-96
	MOVQ sum_base+0(FP), to
	MOVQ sum_len+8(FP), stride
	MOVQ start_base+24(FP), from
	MOVQ matrix_base+48(FP), base
	MOVQ rows_base+72(FP), list
	MOVQ rows_len+80(FP), count
	SHLQ $2, stride
	MOVQ stride, left

wide:
	CMPQ left, $256
	JLT  narrow
	VMOVUPS 0(from), Y0
	VMOVUPS 32(from), Y1
	VMOVUPS 64(from), Y2
	VMOVUPS 96(from), Y3
	VMOVUPS 128(from), Y4
	VMOVUPS 160(from), Y5
	VMOVUPS 192(from), Y6
	VMOVUPS 224(from), Y7
	XORQ i, i
	JMP  wideTest

wideRow:
	MOVLQSX (list)(i*4), row
	IMULQ   stride, row
	VADDPS  0(base)(row*1), Y0, Y0
	VADDPS  32(base)(row*1), Y1, Y1
	VADDPS  64(base)(row*1), Y2, Y2
	VADDPS  96(base)(row*1), Y3, Y3
	VADDPS  128(base)(row*1), Y4, Y4
	VADDPS  160(base)(row*1), Y5, Y5
	VADDPS  192(base)(row*1), Y6, Y6
	VADDPS  224(base)(row*1), Y7, Y7
	INCQ    i

wideTest:
	CMPQ i, count
	JLT  wideRow
	VMOVUPS Y0, 0(to)
	VMOVUPS Y1, 32(to)
	VMOVUPS Y2, 64(to)
	VMOVUPS Y3, 96(to)
	VMOVUPS Y4, 128(to)
	VMOVUPS Y5, 160(to)
	VMOVUPS Y6, 192(to)
	VMOVUPS Y7, 224(to)
	ADVANCE(256)
	JMP wide

narrow:
	CMPQ left, $64
	JLT  done
	VMOVUPS 0(from), Y0
	VMOVUPS 32(from), Y1
	XORQ i, i
	JMP  narrowTest

narrowRow:
	MOVLQSX (list)(i*4), row
	IMULQ   stride, row
	VADDPS  0(base)(row*1), Y0, Y0
	VADDPS  32(base)(row*1), Y1, Y1
	INCQ    i

narrowTest:
	CMPQ i, count
	JLT  narrowRow
	VMOVUPS Y0, 0(to)
	VMOVUPS Y1, 32(to)
	ADVANCE(64)
	JMP narrow

done:
	VZEROUPPER
	RET

// One pass finds the greatest score, and a second its place.
TEXT ·argMaxAVX2(SB), NOSPLIT, $0-32
	MOVQ    scores_base+0(FP), from
	MOVQ    scores_len+8(FP), count
	VMOVUPS (from), Y0
	VMOVUPS 32(from), Y1
	XORQ    i, i

greatest:
	VMAXPS (from)(i*4), Y0, Y0
	VMAXPS 32(from)(i*4), Y1, Y1
	ADDQ   $16, i
	CMPQ   i, count
	JLT    greatest
	VMAXPS     Y1, Y0, Y0
	VPERM2F128 $1, Y0, Y0, Y1
	VMAXPS     Y1, Y0, Y0
	VPERMILPS  $0x4e, Y0, Y1
	VMAXPS     Y1, Y0, Y0
	VPERMILPS  $0xb1, Y0, Y1
	VMAXPS     Y1, Y0, Y0
	XORQ       i, i

place:
	VCMPPS    $0, (from)(i*4), Y0, Y1
	VMOVMSKPS Y1, AX
	TESTL     AX, AX
	JNZ       found
	ADDQ      $8, i
	CMPQ      i, count
	JLT       place
	XORQ      i, i // only NaN equals nothing
	INCL      AX

found:
	BSFL AX, AX
	ADDQ i, AX
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET

// The start of a row is enough: the processor follows on from there.
TEXT ·Prefetch(SB), NOSPLIT, $0-56
	MOVQ matrix_base+0(FP), base
	MOVQ width+24(FP), stride
	MOVQ rows_base+32(FP), list
	MOVQ rows_len+40(FP), count
	SHLQ $2, stride
	JMP  test

next:
	MOVLQSX    (list)(count*4), row
	IMULQ      stride, row
	PREFETCHT0 (base)(row*1)
	PREFETCHT0 128(base)(row*1)

test:
	DECQ count
	JGE  next
	RET
