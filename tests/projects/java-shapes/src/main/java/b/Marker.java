package b;

interface Marker extends Runnable {}
