# make             builds the heat solver
# make check       runs it with 1, 2 and 4 ranks, and compares with a CPU version
# make heat_times  builds only the program that times one rank, which needs no MPI

LIBDIR ?= ../../target/release
INCLUDE ?= ../../include
BUILD ?= ../../target/mpi
MPICC ?= mpicc
CFLAGS ?= -O2

FLAGS = -std=c11 -Wall -Wextra -Werror -I$(INCLUDE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^)
GPCOGL_LIBS = -L$(LIBDIR) -Wl,--enable-new-dtags,-rpath,$(abspath $(LIBDIR)) -lgpcogl
SLAB = slab.c slab.h timing.c timing.h problem.h $(INCLUDE)/gpcogl.h

.PHONY: all check heat_times
all: $(addprefix $(BUILD)/,heat heat_times heat_check)

heat_times: $(BUILD)/heat_times

check: all
	@./check.sh $(BUILD)

$(BUILD)/heat: heat.c $(SLAB) | $(BUILD)
	$(MPICC) $(FLAGS) $(GPCOGL_LIBS)

$(BUILD)/heat_times: heat_times.c $(SLAB) | $(BUILD)
	$(CC) $(FLAGS) $(GPCOGL_LIBS)

$(BUILD)/heat_check: heat_check.c problem.h | $(BUILD)
	$(CC) $(FLAGS) -lm

$(BUILD):
	mkdir -p $@
