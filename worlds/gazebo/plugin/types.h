// What passes between system.cc and Go.
#ifndef HARRIER_TYPES_H
#define HARRIER_TYPES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct { double x, y, z; } Vec;
typedef struct { double w, x, y, z; } Quat;

// Rates are in the body frame, and the rest in the world's.
typedef struct { Vec position, velocity, rates; Quat attitude; } Body;
typedef struct { Vec force, torque; } Loads;
typedef struct { Quat rotor, tail, camera; } Parts;

#endif
