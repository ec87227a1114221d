% Four made-up watchers name the bird in each photo of sightings.csv, and each photo shows one.
:- functional(species/2).
