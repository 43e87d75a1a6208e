"""Print the median seconds that DEAP's simple genetic algorithm takes for a generation.

The arguments are the population, the numbers in a genome, the generations
in one repeat and the repeats. The fitness costs next to nothing.
"""

import random
import statistics
import sys
import time

from deap import algorithms, base, creator, tools


def main(size: int, genes: int, generations: int, repeats: int) -> None:
    creator.create("Fitness", base.Fitness, weights=(1.0,))
    creator.create("Genome", list, fitness=creator.Fitness)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genome: (genome[0],))
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.1, indpb=0.2)
    toolbox.register("select", tools.selTournament, tournsize=2)
    times = []
    for _ in range(repeats):
        population = [creator.Genome(random.random() for _ in range(genes)) for _ in range(size)]
        start = time.perf_counter()
        algorithms.eaSimple(population, toolbox, cxpb=0.4, mutpb=0.6, ngen=generations, verbose=False)
        times.append((time.perf_counter() - start) / generations)
    print(statistics.median(times))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
