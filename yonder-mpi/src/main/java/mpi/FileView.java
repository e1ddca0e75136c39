package mpi;

/** How a rank sees a {@link File}. */
public final class FileView {
    private final long displacement;
    private final Datatype elementType;
    private final Datatype fileType;
    private final String representation;

    public FileView(long displacement, Datatype elementType, Datatype fileType, String representation) {
        this.displacement = displacement;
        this.elementType = elementType;
        this.fileType = fileType;
        this.representation = representation;
    }

    public long getDisp() {
        return displacement;
    }

    public Datatype getEType() {
        return elementType;
    }

    public Datatype getFileType() {
        return fileType;
    }

    public String getDataRep() {
        return representation;
    }
}
