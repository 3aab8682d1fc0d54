package dev.sleet.spring.internal.hibernate;

import dev.sleet.spring.internal.entity.Sources;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.hibernate.boot.ResourceStreamLocator;
import org.hibernate.boot.spi.AdditionalMappingContributions;
import org.hibernate.boot.spi.AdditionalMappingContributor;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.boot.spi.MetadataBuildingContext;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;

/** Looks over every entity once Hibernate has mapped it. Hibernate finds this class as a service, with or without Spring. */
public final class MappingContributor implements AdditionalMappingContributor {

    @Override
    public void contribute(
            AdditionalMappingContributions contributions,
            InFlightMetadataCollector metadata,
            ResourceStreamLocator resources,
            MetadataBuildingContext context) {
        Sources sources = SettingSources.in(context.getBootstrapContext().getServiceRegistry());
        Collection<PersistentClass> entities = metadata.getEntityBindingMap().values();
        Set<String> keyClassNames = new HashSet<>();
        for (PersistentClass entity : entities) {
            if (entity.getIdentifier() instanceof Component key) {
                keyClassNames.add(key.getComponentClassName());
            }
        }
        for (PersistentClass entity : entities) {
            // An entity that is a Map, such as an audit table of Envers, has no class to annotate.
            if (entity.getClassName() != null) {
                new EntityMapping(entity, keyClassNames, sources).checkAndRegister();
            }
        }
    }
}
