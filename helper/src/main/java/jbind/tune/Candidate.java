package jbind.tune;

import java.util.List;

/**
 * A shape, and what it has in common with the others.
 *
 * @param plain whether it differs from the baseline at most in its ranks
 * @param traits what its plan does about each thing that is varied
 */
public record Candidate(Shape shape, boolean plain, List<Object> traits) {}
