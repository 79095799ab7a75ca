// Everything that a lab's main.c needs. A harness runs one case:
//
//     case_begin, make buffers, call the student's function, case_returned, rules, emit, case_end
#ifndef DRIVER_H
#define DRIVER_H

#include "buffer.h"
#include "case.h"
#include "counts/counts.h"
#include "data.h"
#include "exchange.h"
#include "inputs.h"
#include "matrices.h"
#include "results.h"
#include "rules/rules.h"
#include "timing.h"

#endif
