package dev.sleet.spring.internal.hibernate;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PreInsertEvent;
import org.hibernate.event.spi.PreInsertEventListener;
import org.hibernate.event.spi.PreUpsertEvent;
import org.hibernate.event.spi.PreUpsertEventListener;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/** Refuses the writes of an entity for which Hibernate calls no generator. Hibernate finds this class as a service. */
public final class WriteCheck implements Integrator {

    @Override
    public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
        Listener listener = new Listener();
        factory.getEventEngine().getListenerRegistry().appendListeners(EventType.PRE_UPSERT, listener);
        factory.getEventEngine().getListenerRegistry().appendListeners(EventType.PRE_INSERT, listener);
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {}

    private static final class Listener implements PreUpsertEventListener, PreInsertEventListener {
        private final Map<EntityPersister, List<FilledColumn>> columns = new ConcurrentHashMap<>();

        /** Filling would be wrong, as only the database finds out whether the row is new. */
        @Override
        public boolean onPreUpsert(PreUpsertEvent event) {
            for (FilledColumn column : columnsOf(event.getPersister())) {
                if (column.isUnset(event.getId(), event.getState())) {
                    throw column.attribute().notFilledByUpsert();
                }
            }
            return false;
        }

        /** The other columns are generated after this event. */
        @Override
        public boolean onPreInsert(PreInsertEvent event) {
            for (FilledColumn column : columnsOf(event.getPersister())) {
                if (column.inPrimaryKey() && event.getId() != null && column.isUnset(event.getId(), event.getState())) {
                    throw column.attribute()
                            .ignoredBecause("this kind of insert calls no generator for it."
                                    + " Put @SleetId on the primary key, or store the entity with persist().");
                }
            }
            return false;
        }

        private List<FilledColumn> columnsOf(EntityPersister entity) {
            return columns.computeIfAbsent(entity, FilledColumn::of);
        }
    }
}
