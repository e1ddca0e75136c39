package dev.yonder.data;

/**
 * A value and where it was found, as {@link Op#MIN_LOCATION} and {@link Op#MAX_LOCATION} choose them.
 *
 * @param value the least or the greatest value
 * @param index what the member that gave the value gave with it, such as its rank or a row
 */
public record Located(double value, int index) {}
